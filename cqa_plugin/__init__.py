"""What labels and invitees share: the host interface, answer history, jobs, model versions and training runs."""

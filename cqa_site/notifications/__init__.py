"""The inbox, and its mail."""

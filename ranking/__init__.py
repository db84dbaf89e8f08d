"""Suggested and confirmed labels, the order of replies, and the review queue."""

"""Flags, and what moderators do about them."""

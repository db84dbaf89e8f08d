"""Suggested invitees, and invitations."""

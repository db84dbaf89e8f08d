"""Whom to invite: MDSIUR and the answer index it reads."""

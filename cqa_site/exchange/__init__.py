"""Whole forums in and out, and the demo community."""

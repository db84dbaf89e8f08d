"""Measurements that the docs quote. Each module is a command."""

"""Members: signing up and in, roles, tokens, and leaving."""

"""Questions, replies, comments, tags and votes."""

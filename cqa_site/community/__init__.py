"""The site as a whole: its name and policies, rate limits, and the audit log."""

"""The REST API: a thin layer over the same writes and reads as the pages."""

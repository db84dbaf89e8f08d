"""Records, file formats and models. Nothing here knows of Django."""

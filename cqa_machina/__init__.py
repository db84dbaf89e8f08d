"""Labels and invitees for a django-machina forum."""

from pathlib import Path

TEMPLATE_DIR = Path(__file__).parent / "templates"  # goes before machina's own in TEMPLATES' DIRS

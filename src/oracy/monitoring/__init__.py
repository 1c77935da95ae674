"""Agreement and drift over time, and when to recalibrate."""

from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"

"""Simulated games of Ruckus, as observations or as rendered films, with their truth."""

"""Simulated games of Rummy Rumble, as observations and as films."""

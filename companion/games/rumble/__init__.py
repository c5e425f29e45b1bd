"""Rummy Rumble."""

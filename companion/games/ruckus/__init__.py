"""Ruckus."""

"""The rules of Ruckus."""

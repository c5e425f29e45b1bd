"""Follows a table through a film: motion, arms, regions of interest and tracks."""

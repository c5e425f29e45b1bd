"""Enrolling a picture deck, matching a design, and counting a splay."""

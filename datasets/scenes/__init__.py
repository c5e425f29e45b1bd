"""Labelled still scenes, for training."""

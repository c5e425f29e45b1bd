"""Labelled scenes of a card table, drawn from a seed."""

"""Replays of a game's footage."""

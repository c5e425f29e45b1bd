"""Follows Rummy Rumble by camera. Lengths are in card lengths or cells, and times in seconds."""

from companion.games.rumble.referee.referee import RumbleReferee
from companion.games.rumble.referee.report import rumble_report

__all__ = ["RumbleReferee", "rumble_report"]

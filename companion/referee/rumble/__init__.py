"""Follows Rummy Rumble by camera. Lengths are in card lengths or cells, and times in seconds."""

from companion.referee.rumble.referee import RumbleReferee
from companion.referee.rumble.report import rumble_report

__all__ = ["RumbleReferee", "rumble_report"]

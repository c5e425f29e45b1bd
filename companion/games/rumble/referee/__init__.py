"""Follows Rummy Rumble by camera.

Places are in card lengths, positions on the board in cells, times in seconds and costs in nats.
"""

from companion.games.rumble.referee.referee import RumbleReferee
from companion.games.rumble.referee.report import rumble_report

__all__ = ["RumbleReferee", "rumble_report"]

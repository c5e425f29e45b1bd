"""Follows Ruckus by camera. Lengths are in card lengths, times in seconds, and costs in nats."""

from companion.games.ruckus.referee.referee import RuckusReferee

__all__ = ["RuckusReferee"]

"""Follows Ruckus by camera. Lengths are in card lengths, times in seconds, and costs in nats."""

from companion.referee.ruckus.referee import RuckusReferee

__all__ = ["RuckusReferee"]

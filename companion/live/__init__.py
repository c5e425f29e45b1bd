"""The game that is being played: its camera, scorekeeper and recorder."""

"""What the things on the table mean for the game. Sees observations, never pixels."""

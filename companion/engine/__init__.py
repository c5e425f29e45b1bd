"""What every game is built on. It is pure (no files, clock, arrays or vision) and knows no game."""

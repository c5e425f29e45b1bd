"""What screens are told about games: the public view of one, and the history of all."""

"""Standard cards from their indices; markers, dice and hands."""

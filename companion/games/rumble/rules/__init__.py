"""The rules of Rummy Rumble, and the match-up."""

"""What the referees of all games share. They see observations, never pixels.

A place is an (x, y) in card lengths from the picture's top left corner, and a time is in seconds.
"""

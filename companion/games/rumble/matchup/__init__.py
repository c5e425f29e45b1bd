"""Scoring a knock by itself, from typed or photographed hands: its command and its page."""

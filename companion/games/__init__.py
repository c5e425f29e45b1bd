"""One package for each game, behind a `GameSpec` in the registry."""

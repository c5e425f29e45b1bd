"""What the two games' simulators share."""

"""The two games. Everything here is pure: no files, clock, numpy or vision."""

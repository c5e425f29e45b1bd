"""Railbird: the rules, the log and the dashboard."""

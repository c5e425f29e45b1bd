"""The dashboard: the Flask app, its pages and its server."""

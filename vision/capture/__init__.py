"""Where pictures come from: webcams, videos, streams and photos."""

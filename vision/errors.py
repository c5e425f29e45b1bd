class VisionError(Exception):
    """A picture, camera or model that cannot be used. The message is one sentence for the user."""

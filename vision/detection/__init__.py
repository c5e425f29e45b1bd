"""The YOLO runners, the search over scales, and the small readers."""

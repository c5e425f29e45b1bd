"""Boxes, warps, masks and occlusion."""

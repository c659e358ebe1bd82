"""Strategies for pen strokes."""

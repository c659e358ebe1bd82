"""Strategies for images."""

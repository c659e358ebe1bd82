"""Pure functions on pixels, for preparation and for strategies."""

MNIST_SIDE = 28
MNIST_FILL = 20 / 28
"""The share of the side that a character's longer side takes."""

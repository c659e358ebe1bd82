"""From a recipe and originals to a committed data set."""

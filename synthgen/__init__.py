"""Turn a few handwritten characters into a large training set."""

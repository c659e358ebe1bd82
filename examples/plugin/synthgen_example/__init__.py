"""A strategy and a format for synthgen."""

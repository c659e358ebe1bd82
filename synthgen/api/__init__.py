"""The Python interface, which `synthgen` itself exports."""

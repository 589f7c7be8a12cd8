"""Tools that a worker answers in words and figures, rather than with a layer."""

"""The reply check: a model's draft is sent only if this turn's results bear it out."""

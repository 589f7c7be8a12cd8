"""HTTP routes. They only raise; `errors.py` turns exceptions into statuses."""

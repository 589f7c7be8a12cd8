"""Chargers and amenities, which are looked up around a place rather than kept as snapshots."""

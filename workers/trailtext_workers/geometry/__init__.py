"""Measuring on the ellipsoid and along a trail. Nothing here fetches or stores."""

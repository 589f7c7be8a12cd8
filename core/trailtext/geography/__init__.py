"""Jurisdictions, trails, place names and positions."""

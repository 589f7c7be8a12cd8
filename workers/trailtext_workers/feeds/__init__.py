"""One client for each outside service, and the snapshots that they fill."""

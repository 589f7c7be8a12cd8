"""Made-up feeds, served over HTTP to the real clients in sample mode."""

"""What `trailtext doctor` checks."""

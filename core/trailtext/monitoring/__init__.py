"""What the service counts, what it takes to be wrong, and telling the operator."""

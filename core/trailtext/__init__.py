"""What the API and the workers share. Light imports only."""

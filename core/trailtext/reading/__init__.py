"""Reading a text: what it asks, about where, and how urgent it is."""

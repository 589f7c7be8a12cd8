"""How the sources that an operator adds are fetched."""

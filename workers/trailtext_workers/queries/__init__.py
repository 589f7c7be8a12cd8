"""One module for each core query, of the same name: arguments in, finding out."""

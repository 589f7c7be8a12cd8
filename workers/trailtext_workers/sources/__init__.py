"""One module for each core source, of the same name: arguments in, frame out."""

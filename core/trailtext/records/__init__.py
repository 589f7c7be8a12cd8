"""What is stored in Redis or crosses between processes, one module for each kind."""

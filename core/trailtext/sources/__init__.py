"""One module for each `retrieve_*` tool: its arguments, description, style and credit."""

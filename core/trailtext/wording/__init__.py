"""Fixed texts and reply templates, by language."""

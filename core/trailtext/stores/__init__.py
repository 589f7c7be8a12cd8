"""Redis records and MinIO blobs."""

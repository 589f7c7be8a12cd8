"""The FastAPI app: webhooks, turns and the toolbox."""

"""The toolbox. It knows nothing of Anthropic or SMS."""

"""Sources that an operator adds: listed in a TOML file, or installed as a plug-in."""

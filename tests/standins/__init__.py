"""Outside services over HTTP on loopback, for the real clients. Their replies are made up."""

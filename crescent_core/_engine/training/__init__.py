"""Self-play, which trains the network."""

"""A site's own hint, played by a program of its own. docs/own-hint.md has the protocol."""

"""The `crescent` command. Commands import heavy libraries in their bodies, to keep help quick."""

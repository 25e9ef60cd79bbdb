"""The `crescent` command: options and wording.

Commands import heavy libraries in their bodies, to keep help quick.
"""

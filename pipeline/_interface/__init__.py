"""The Python interface. The commands of the same names call it, and add only their wording.

Heavy libraries are imported on first use, because every command and worker imports this package.
"""

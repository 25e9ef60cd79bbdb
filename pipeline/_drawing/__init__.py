"""Deals drawn for people: in the terminal and as pictures."""

"""Logs of played games, in the forms that sites write them."""

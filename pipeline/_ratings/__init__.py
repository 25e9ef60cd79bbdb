"""Ratings of deals from the games that people played."""

"""Deals in whatever form people and other programs write them."""

"""Packs in the forms that game frontends take."""

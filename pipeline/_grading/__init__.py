"""From a board to its measurements, and from measurements to a level."""

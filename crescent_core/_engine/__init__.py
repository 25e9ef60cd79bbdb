"""The rules on arrays, compiled, and everything that searches or plays on them."""

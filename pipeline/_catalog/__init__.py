"""A folder's deals as a level designer sees them: looked up, searched and collected."""

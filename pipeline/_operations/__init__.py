"""What the operator of a live site sees of a data folder, and how they steer it."""

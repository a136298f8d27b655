"""The inputs of the Chickenfoot value network."""

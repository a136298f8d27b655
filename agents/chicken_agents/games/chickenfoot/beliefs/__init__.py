"""Where the unseen tiles probably are, given every draw, pass and play of the round."""

"""Networks that play, without torch: their files, their inputs, and the agents made of them."""

"""Round robins, and the ratings that come of them."""

"""`search`: a Chickenfoot player that looks ahead in sampled worlds."""

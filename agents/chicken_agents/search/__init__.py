"""The Chickenfoot player that looks ahead, and the judge built on it."""

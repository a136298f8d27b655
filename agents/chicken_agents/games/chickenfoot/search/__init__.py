"""The Chickenfoot player that looks ahead: rollouts in determinized worlds, and solved endgames."""

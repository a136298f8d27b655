"""Studies: who meets which hidden opponent, in which seat and order."""

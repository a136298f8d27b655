"""What must hold at every decision of a batch, in compiled code and in other words than the rules use."""

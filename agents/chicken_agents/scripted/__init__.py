"""The scripted baselines. Their play is fixed with the environments' version."""

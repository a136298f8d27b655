"""Confidence intervals, and the quantiles behind them."""

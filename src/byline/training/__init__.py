"""Splits, presets and the one training loop."""

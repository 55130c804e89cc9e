"""Cleaning, words and length rules, for English and Chinese."""

"""Bios from a posting history: the UTGED paper."""

"""Bit sets that make conjunctions fast, and pairs and sets with them. They change no result."""

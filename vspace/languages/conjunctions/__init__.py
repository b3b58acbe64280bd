"""Conjunctions. language.py says what they are; the other modules make them fast."""

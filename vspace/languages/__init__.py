"""Hypothesis languages: what a hypothesis is, and how hypotheses are ordered."""

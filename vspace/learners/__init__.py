"""Learners. Each takes a language and examples, yields steps, and prints nothing."""

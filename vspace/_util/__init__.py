"""Plumbing: errors, files, limits, bit sets, spelling and plurals."""

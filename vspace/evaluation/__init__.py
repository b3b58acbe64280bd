"""Weka's evaluation: its folds, its statistics and its report."""

"""How good is it? Weka's folds, statistics and report."""

"""What was learned? Fitting, predicting, and the model file."""

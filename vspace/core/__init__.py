"""What is a version space? Read learner.py first, and then language.py."""

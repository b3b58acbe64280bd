"""What is a version space? Examples, the language protocol, steps, the space, the learners."""

"""Is this answer right? Grading, mistakes, programs, exercises and classes."""

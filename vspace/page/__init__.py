"""The page. Python works everything out, and the scripts beside it only show and compare."""

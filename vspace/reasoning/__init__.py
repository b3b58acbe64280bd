"""What S and the negative examples answer between them: counts, votes, queries, conflicts."""

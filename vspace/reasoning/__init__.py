"""What can be asked of any space? Votes, queries, conflicts and rules."""

"""How does it look? Narration, tables, pictures and the page."""

"""Views of steps and version spaces, for people: words, tables, pictures and a page."""

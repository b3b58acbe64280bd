"""One module for each kind of document. Each has `read(data)`, which gives the text."""

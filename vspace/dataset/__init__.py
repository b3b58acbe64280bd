"""Files in, attributes and examples out."""

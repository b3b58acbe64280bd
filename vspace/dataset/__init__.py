"""What is in this file or frame? One reader for each format."""

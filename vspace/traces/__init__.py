"""How is a run written, and read back?"""

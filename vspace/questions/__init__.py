"""What can be asked of a version space?"""

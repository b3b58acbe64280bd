"""What if no conjunction fits?"""

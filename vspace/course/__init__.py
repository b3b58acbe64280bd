"""What does a class get and hand in?"""

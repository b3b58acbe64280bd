"""Which library call did the user mean? Parse, call, print."""

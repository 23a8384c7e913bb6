"""A page as a picture: its words and where they stand, their order, and how they are painted over."""

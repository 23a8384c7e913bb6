"""A cell has no sentence around it, so its header and the other cells of its column speak for it."""

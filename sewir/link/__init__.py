"""Groups the mentions of one person or value into an entity, and finds its other mentions."""

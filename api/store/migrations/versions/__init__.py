"""The migrations. Each revision is named by the number of its format."""

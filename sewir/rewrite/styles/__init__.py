"""What stands in place of a hidden value. The style `pseudonym` has a package of its own."""

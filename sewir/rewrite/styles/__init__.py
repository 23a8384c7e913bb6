"""The styles other than pseudonym."""

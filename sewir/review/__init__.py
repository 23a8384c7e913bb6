"""A person's check of one document: a first reading that is stored, corrections to it, and their release."""

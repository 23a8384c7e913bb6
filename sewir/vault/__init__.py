"""What is needed to undo an anonymization: kept encrypted, and used to restore a text."""

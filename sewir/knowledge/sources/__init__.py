"""Reads registers, knowledge graphs and texts as records about persons."""

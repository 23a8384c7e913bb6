"""Reads and repaints the picture of a page. Start at `ocr.py` for reading, and at `paint.py` for writing."""

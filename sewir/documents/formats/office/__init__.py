"""What Word and Excel files share: a ZIP of XML parts, with properties, pictures, charts and embedded files."""

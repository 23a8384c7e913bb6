"""What Word, Excel and PowerPoint files share: a ZIP of XML parts, with properties, pictures, charts and objects."""

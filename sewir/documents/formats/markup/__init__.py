"""What HTML, Markdown, JSON, XML and e-mail share: text that is decoded for reading, and edited where it stands.

The formats hold one another (JSON in a script, HTML in a JSON string), so their readers meet in `values`.
"""

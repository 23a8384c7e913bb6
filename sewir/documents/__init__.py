"""Takes files through the text pipeline: reads them, writes them anew, and checks what was written."""

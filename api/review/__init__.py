"""The review routes, and in `page/` the web page that uses them."""

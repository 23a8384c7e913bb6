"""Reviews over HTTP, and the page on which a person makes them."""

"""The table in the browser: a server that holds the games, and the pages that show them."""

"""The routes under /api. docs/people.md lists them."""

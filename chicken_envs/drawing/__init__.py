"""Pictures and texts of a view."""

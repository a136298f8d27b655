"""What reports share: a self-contained HTML page, CSV that is safe in a spreadsheet, and one style of plot."""

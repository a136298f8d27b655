"""What people run: the commands, the tables in the browser and the terminal, the coach, and studies."""

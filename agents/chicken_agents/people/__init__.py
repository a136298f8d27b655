"""People against agents: tables to play at, a coach, and studies."""

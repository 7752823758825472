"""Practice sessions: scheduling, progress storage and the terminal front end."""

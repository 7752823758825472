"""Questions, solutions and feedback as the objects that templates display."""

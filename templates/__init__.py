"""Page templates, wording, starter exams and fonts."""

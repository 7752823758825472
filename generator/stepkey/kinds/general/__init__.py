"""Questions that span the syllabus."""

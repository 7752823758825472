"""Display math: notations for each output format, and the sketches that wording writes."""

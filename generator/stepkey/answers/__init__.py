"""Answer types. Each one parses, compares and describes answers, and generates distractors."""

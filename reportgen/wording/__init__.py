"""The message catalogue, number formats and mathematical notation."""

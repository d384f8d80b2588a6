"""Results to worked steps whose printed numbers add up."""

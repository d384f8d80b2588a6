"""A document to HTML and PDF, and results to JSON."""

"""A source to typed columns, with a record of what was assumed and left out."""

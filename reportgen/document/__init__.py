"""What a document holds: its sections, steps, tables, charts and questions."""

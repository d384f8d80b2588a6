"""Terms, least squares, inference and diagnostics. No prose, and no input or output."""

"""Whole builds: planning documents, making them on all cores, and publishing the files."""

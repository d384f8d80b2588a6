"""YAML to one validated, frozen description of a job."""

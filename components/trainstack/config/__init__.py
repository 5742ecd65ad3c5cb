"""Typed config, and reading it from stack files."""

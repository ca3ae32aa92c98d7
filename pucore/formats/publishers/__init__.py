"""Formats that a database or a standard defines."""

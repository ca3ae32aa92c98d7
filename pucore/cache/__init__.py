"""Reusing work: one decorator, whose keys come from the arguments and from the code."""

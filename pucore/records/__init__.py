"""Pairs of releases, and how the candidates of the earlier one fared in the later."""

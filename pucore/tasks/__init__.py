"""A question, how it is to be answered, and the ranking that comes back."""

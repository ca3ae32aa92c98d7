"""The answer to one question, laid out the same for a term, a regulator and a gene list."""

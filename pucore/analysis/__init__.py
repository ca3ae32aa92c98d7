"""What follows from rankings: one gene's terms, assignments, enrichment and networks."""

"""The DNA before each operon, and the binding sites in it. Only regulators are ranked by it."""

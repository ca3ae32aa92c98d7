"""The table of methods, and running one."""

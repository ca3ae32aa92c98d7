"""The dashboard: what the pages share, and a file or folder for each page."""

"""Controls, tables, figures and networks that the pages share."""

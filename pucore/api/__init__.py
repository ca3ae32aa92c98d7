"""What Python users, the command line and the pages all call."""

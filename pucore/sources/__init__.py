"""The ways to compare genes. Each is a subclass of `DataSource`, in a file of its own."""

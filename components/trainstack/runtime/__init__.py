"""What runs beside the user's code. Standard library only, Python 3.8+, and relative imports only."""

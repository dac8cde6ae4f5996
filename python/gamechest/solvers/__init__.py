"""The methods that solve and simulate games."""

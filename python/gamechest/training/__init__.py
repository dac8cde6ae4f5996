"""Training the learned evaluations: `python -m gamechest.training --help`."""

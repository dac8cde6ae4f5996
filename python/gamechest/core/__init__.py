"""What every game shares: games, positions, matches, solutions and errors."""

"""Games of luck on boards where the markers meet."""

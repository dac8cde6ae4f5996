"""Playing less well on purpose, by short sight and loose judgement."""

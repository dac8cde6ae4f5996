"""The games of dice, spinner and paper."""

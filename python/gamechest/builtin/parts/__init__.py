"""The parts that the games of luck are made of: dice, spinner, boards, text and pictures."""

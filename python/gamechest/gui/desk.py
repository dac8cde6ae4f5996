"""All that one board holds: its games, what the user is doing with them, and who plays whom."""

from __future__ import annotations

from enum import Enum

from gamechest.core.position import Move, Position
from gamechest.gui.defences import claimants
from gamechest.gui.draft import Draft
from gamechest.gui.study import Node, Study
from gamechest.solvers.levels import TOP_LEVEL

LEVELS = range(1, TOP_LEVEL + 1)
USUAL_LEVEL = 4


class Mode(str, Enum):
    PLAY = "play"
    STUDY = "study"
    PRACTISE = "practise"
    PROOF = "proof"


class Desk:
    """While there is a `draft`, it is on the board in place of the study."""

    def __init__(self, studies: list[Study], level: int | None) -> None:
        self.studies, self.level = studies, level
        self.shows_values = False
        self.open(studies[0])

    def open(self, study: Study, mode: Mode | None = None) -> None:
        """Put a study on the board, by default in the mode that suits it."""
        self.study, self.flipped = study, False
        if mode is None:
            is_open = study.record is None and study.is_at_end and not study.match().is_over
            mode = Mode.PROOF if study.proof is not None else Mode.PLAY if is_open else Mode.STUDY
        self.enter(mode)

    def begin(self, position: Position, mode: Mode) -> None:
        """Open a new study. The old one stays in the list, unless it was only a position."""
        old, study = self.study, Study(position)
        if not old.root.children and old.record is None and old.proof is None:
            self.studies.remove(old)
        self.studies.append(study)
        self.open(study, Mode.STUDY if mode is Mode.PROOF else mode)

    def enter(self, mode: Mode) -> None:
        """Change what the user is doing. In play the user takes the side to move."""
        study = self.study
        if mode is Mode.PROOF and study.proof is None:
            raise ValueError("there is no proof on the board")
        self.mode = mode
        self.draft: Draft | None = None
        self.origin: Node = study.node
        """Where play began."""
        self.computer: set[int] = set()
        if study.proof is not None and mode is Mode.PROOF:
            self.defend_against(claimants(study.proof)[0])
        elif mode is not Mode.STUDY:
            study.cut()
            position = study.node.position
            self.seat(set(range(position.game.players)) - {position.side_to_move or 0})

    def defend_against(self, claimant: int) -> None:
        """Begin the proof again, with it playing this seat."""
        self.study.ply, self.origin = 0, self.study.root
        self.study.cut()
        self.seat({claimant})

    def seat(self, computer: set[int]) -> None:
        """Give the computer these seats, and turn a lone player's end of the board to them."""
        self.computer = computer
        people = set(range(self.study.scene.game.players)) - computer
        if len(people) == 1:
            self.flipped = people == {self.study.scene.layout.top_seat}

    @property
    def is_over(self) -> bool:
        """Only a game against the computer ends by a stall. Study and proofs may go on."""
        if self.mode in (Mode.STUDY, Mode.PROOF):
            return self.study.node.position.is_over
        return self.study.match().is_over

    @property
    def is_computers_turn(self) -> bool:
        return self.study.node.position.turn in self.computer and not self.is_over

    def offered_moves(self) -> list[Move]:
        """What the user may play. For the computer, that is only the move that it has made."""
        study = self.study
        if self.is_computers_turn:
            return [node.move for node in study.line[study.ply + 1 : study.ply + 2]]
        return [] if self.is_over else list(study.node.position.moves())

    def last_choice(self) -> int | None:
        """The ply at which the user last had the move."""
        plies = reversed(range(self.study.ply))
        return next(
            (at for at in plies if self.study.line[at].position.turn not in self.computer), None
        )

import copy
import pickle
import random

import pytest

import gamechest as gc
from gamechest.pdn import Record
from pdn_invariants import read_text, written

CHECKERS = gc.load("checkers")
POINTS = {"loss": 0, "draw": 1, "win": 2}
OPENING = "11-15 23-19 8-11 22-17 4-8 17-13"


class Scripted(gc.Solver):
    """Proves nothing. It values the unplayed moves of each ply of `OPENING` as it is told to."""

    def __init__(self, first_look, second_look=()):
        super().__init__()
        self.positions = read_text(OPENING)[0].positions()
        self.looks = (first_look, first_look | dict(second_look))
        self.asked = []

    def solve(self, position, **limits):
        return gc.Solution(position, gc.Status.UNKNOWN, "script")

    def analysis(self, at, *, moves, **limits):
        ply = self.positions.index(at) + 1
        value = self.looks[ply in self.asked].get(ply, 0.0)
        self.asked.append(ply)
        best = gc.Solution(
            at, gc.Status.ESTIMATED, "script", best_moves=moves[:1], evaluation=value
        )
        yield [(moves[0], best)]


def estimated(solver):
    return gc.pdn.annotate(read_text(OPENING)[0], solver=solver)


@pytest.mark.parametrize("estimates", [False, True])
def test_the_proven_mistakes_of_random_endings_are_those_of_the_tables(estimates):
    rng, total = random.Random(3), 0
    for _ in range(10):
        match = gc.Match(CHECKERS.position("W:WK19,K23:B12,K28"), max_plies=16)
        while not match.is_over:
            match.play(rng.choice(match.position.moves()))
        record = Record.from_match(match)
        outcomes = [gc.solve(position).outcome for position in record.positions()]
        expected = [
            (ply, outcomes[ply - 1], outcomes[ply].opposite)
            for ply in range(1, len(outcomes))
            if POINTS[outcomes[ply - 1]] > POINTS[outcomes[ply].opposite]
        ]
        marked = gc.pdn.annotate(record, estimates=estimates)
        assert [(m.ply, m.before.outcome, m.after.outcome) for m in marked.mistakes] == expected
        assert (marked.settled, marked.estimated, marked.unjudged) == (len(record.moves), 0, 0)
        for each in marked.mistakes:
            assert each.proven
            assert each.move == record.moves[each.ply - 1] == each.after.line[0]
            kept = gc.solve(each.before.position.play(each.better)).outcome.opposite
            assert kept == each.before.outcome
        total += len(expected)
    assert total >= 5


def test_the_copy_is_apart_from_the_record_and_can_be_stored():
    (record,) = read_text('[FEN "W:WK19,K23:B12,K28"] 1... 19-16 {Hm.} (23-27 {Yes.}) *')
    original = copy.deepcopy(record)
    marked = gc.pdn.annotate(record)
    assert read_text(written(marked)) == [marked] == [pickle.loads(pickle.dumps(marked))]
    assert gc.pdn.annotate(marked) == marked != record
    marked.variations[1][0].notes[1].clear()
    marked.tags.clear()
    assert record == original


def test_the_end_of_a_game_shows_the_mistake_in_its_middle():
    # Black is lost from ply 5, where the other moves lose too. Ply 3 had one that holds.
    marked = estimated(Scripted({7: -1.5, 5: -1.25, 3: -0.125}))
    (mistake,) = marked.mistakes
    assert (mistake.ply, mistake.proven, mistake.before.outcome) == (3, False, None)
    assert (mistake.before.evaluation, mistake.after.evaluation) == (-0.125, -1.25)
    assert mistake.better != mistake.move
    assert marked.annotations == {3: ["?!"]}
    assert marked.comments[3] == [
        "Probably throws away a draw, by estimate. Evaluated at -1.25 for Black."
    ]
    assert marked.variations[3][0].moves == [mistake.better]
    assert gc.pdn.annotate(marked, solver=Scripted({7: -1.5, 5: -1.25})) == marked


def test_a_mark_moves_back_when_a_second_look_finds_that_nothing_holds():
    assert [m.ply for m in estimated(Scripted({7: -1.5})).mistakes] == [5]
    assert [m.ply for m in estimated(Scripted({7: -1.5}, {5: -1.4})).mistakes] == [3]


def test_a_win_that_was_let_go():
    marked = estimated(Scripted({4: 1.5, 3: -1.5, 1: -1.5}))
    assert [m.ply for m in marked.mistakes] == [4]
    assert marked.comments[4][0].startswith("Probably throws away a win")


def test_small_changes_and_a_loss_made_worse_are_not_marked():
    assert estimated(Scripted({7: -0.2, 4: 0.2})).mistakes == []
    assert estimated(Scripted({7: -5, 5: -1.5, 3: -1.5, 1: -1.5})).mistakes == []


@pytest.mark.parametrize(
    ("values", "plies"),
    [
        ({7: -1.84, 5: -0.56, 3: -0.05}, [3, 5]),
        ({7: -0.3, 5: 0.3, 4: -0.3, 2: -0.3}, [5]),
        ({7: 0.5, 6: -0.5, 5: 2, 4: -2, 2: -2}, [5]),
    ],
)
def test_a_large_error_is_marked_though_the_likely_outcome_stays(values, plies):
    marked = estimated(Scripted(values))
    assert [m.ply for m in marked.mistakes] == plies
    assert marked.comments[5][0].startswith("Probably a mistake, by estimate.")
    assert gc.pdn.annotate(marked, solver=Scripted(values)) == marked


def test_the_error_that_lost_a_difficult_ending_is_marked_with_its_refutation():
    # O'Grady v Tinsley, 1946. By the tables only 19-23 and 19-24 draw, and only 16-12 wins.
    (record,) = read_text('[FEN "B:WK11,13,16,21:B10,14,K18,19"] 10-15 16-12 19-24 11-7 *')
    solver = gc.Solver(table_pieces=0, threads=1)
    marked = gc.pdn.annotate(record, solver=solver, node_limit=400_000)
    mistake = marked.mistakes[0]
    assert (mistake.ply, mistake.proven, str(mistake.refutation[0])) == (1, False, "16-12")
    assert str(mistake.better) in {"19-23", "19-24"}
    better, refuted = marked.variations[1]
    assert (better.moves[0], refuted.moves[:2]) == (mistake.better, record.moves[:2])
    assert read_text(written(marked)) == [marked]


def test_without_estimates_nothing_is_guessed():
    marked = gc.pdn.annotate(
        read_text(OPENING)[0], estimates=False, solver=(solver := Scripted({7: -1.5}))
    )
    assert (marked.mistakes, marked.notes, marked.unjudged, solver.asked) == ([], {}, 6, [])


def test_the_search_finds_two_men_given_away_in_the_opening():
    (record,) = read_text("1. 9-13 22-18 2. 5-9 23-19 3. 13-17 21x5 *")
    solver = gc.Solver(table_pieces=4, threads=1)
    marked = gc.pdn.annotate(record, solver=solver, node_limit=200_000)
    assert (5, False) in [(m.ply, m.proven) for m in marked.mistakes]
    assert marked.unjudged == 0


@pytest.mark.parametrize("limit", [{"node_limit": 0}, {"time_limit": 0}])
def test_no_effort_marks_nothing(limit):
    marked = gc.pdn.annotate(read_text(OPENING)[0], **limit)
    assert (marked.mistakes, marked.settled) == ([], 0)


def test_records_with_errors_set_ups_and_moves_as_text():
    (bad,) = read_text('[GameType "40"] 32-28 *')
    assert gc.pdn.annotate(bad) == bad
    (parts,) = read_text('[FEN "B:W32:B4"] 4-8 /FEN "W:WK19,K23:B12,K28"/ 19-16 *')
    marked = gc.pdn.annotate(parts)
    assert (marked.mistakes[-1].ply, marked.sequels[0].annotations) == (2, {1: ["??"]})
    typed = Record(tags={"FEN": "W:WK19,K23:B12,K28"}, moves=["19-16"])
    assert str(gc.pdn.annotate(typed).mistakes[0].move) == "19-16"


def test_bad_arguments():
    with pytest.raises(TypeError, match="one Record"):
        gc.pdn.annotate("games.pdn")
    with pytest.raises(TypeError, match="Solver"):
        gc.pdn.annotate(Record(), solver="fast")
    with pytest.raises(ValueError, match="node_limit"):
        gc.pdn.annotate(Record(), node_limit=-1)

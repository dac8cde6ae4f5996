import gamechest as gc

checkers = gc.load("checkers")


def texts(position):
    return [str(move) for move in position.moves()]


def test_seven_first_moves_and_seven_replies():
    start = checkers.start()
    assert texts(start) == ["9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16"]
    replies = ["21-17", "22-17", "22-18", "23-18", "23-19", "24-19", "24-20"]
    assert all(texts(start.play(move)) == replies for move in start.moves())


def test_crowning_ends_a_jump():
    position = checkers.position("W:W11:B6,7")
    assert texts(position) == ["11x2"]
    assert str(position.play("11x2")) == "B:WK2:B6"


def test_one_king_jumps_nine_men():
    position = checkers.position("B:W6,7,8,14,15,16,22,23,24:BK1")
    longest = max(position.moves(), key=lambda move: len(move.captured))
    assert len(longest.captured) == 9
    assert position.play(longest).winners == (0,)


def test_only_help_yourself_demands_the_longest_jump():
    text = "W:W31:B10,18,26,27"
    assert sorted(texts(checkers.position(text))) == ["31x22x15x6", "31x24"]
    assert texts(gc.load("help-yourself").position(text)) == ["31x22x15x6"]


def test_a_side_that_is_blocked_or_gone_has_lost():
    assert checkers.position("W:W21:B14,17").winners == (0,)
    assert not checkers.position("B:W21:B14,17").is_over
    for text in ("B:W15:B", "W:W15:B"):
        position = checkers.position(text)
        assert (str(position), position.winners, texts(position)) == (text, (1,), [])

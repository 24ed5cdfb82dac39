from grantha_carnatic.records.striking import struck_out


def test_an_undo_that_is_undone_strikes_nothing_until_that_is_undone_in_turn():
    undos = [("third", ["second"]), ("second", ["first"]), ("first", ["edit", "acceptance"])]
    assert struck_out(undos[2:]) == {"edit", "acceptance"}
    assert struck_out(undos[1:]) == {"first"}
    assert struck_out(undos) == {"second", "edit", "acceptance"}

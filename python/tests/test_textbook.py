"""Nim arithmetic, counting, and the games of the textbook."""

import pytest

import nimbase
from nimbase import Nimber


def test_nimbers_multiply_and_divide():
    assert Nimber(24) * Nimber(17) == Nimber(128)
    assert 128 / Nimber(17) == Nimber(24)
    assert sum([Nimber(5), Nimber(3)]) == Nimber(6)
    largest = Nimber(2**64 - 1)
    assert largest * largest / largest == largest
    with pytest.raises(ZeroDivisionError):
        largest / 0
    with pytest.raises(nimbase.InputError):
        Nimber(-1)


def test_counts_are_whole_numbers_of_any_size(tmp_path):
    db = nimbase.open(tmp_path / "games.db", create=True)
    assert db.count("nim", to=7, heaps=6000) == {"N": 7 * 8**5999, "P": 8**5999}
    assert db.count("nim", start=1, to=3, heaps=3, unordered=True) == {"N": 9, "P": 1}


def test_moves_have_their_fields_and_samples_may_be_misere(tmp_path):
    db = nimbase.open(tmp_path / "games.db", create=True)
    assert list(db.query("mock-turtles:TTH").moves[0].coins) == [3]
    assert db.sample("nim", to=9, outcome="P", misere=True) == ["nim:1"]

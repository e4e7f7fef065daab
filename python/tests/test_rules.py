"""Rules in one line."""

import pytest

import nimbase

HALF = "n -> n - k for k in 1..n/2"


def test_a_rule_is_defined_by_its_text_or_its_file(tmp_path):
    db = nimbase.open(tmp_path / "a.db", create=True)
    (tmp_path / "half.txt").write_text(f"# At most half.\n{HALF}\n")
    db.build("rule(text)", define=HALF, to=100)
    db.build("rule(file)", define=tmp_path / "half.txt")
    assert db.query("rule(text):6,9").value == db.query("rule(file):6,9").value == 1
    with pytest.raises(nimbase.Error, match="replace"):
        db.build("rule(text)", define="n -> n - 1")


def test_a_mistake_is_marked():
    with pytest.raises(nimbase.InputError, match=r"column 10: .*`2\*k`"):
        nimbase.open().query("rule(n -> n - 2k for k in 1..n):9")


def test_values_are_written_in_rows(tmp_path):
    nimbase.open().export(f"rule({HALF})", tmp_path / "rows.txt", to=5, format="text", width=3)
    assert (tmp_path / "rows.txt").read_text() == "0 0 1\n0 2 1\n"

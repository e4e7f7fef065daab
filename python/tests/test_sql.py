from pathlib import Path

import pytest

import nimbase


def test_parameters_come_back_as_they_were_bound(db):
    values = [2**63 - 1, 0.5, "'); DROP TABLE blocks; --", b"\x00\xff", None]
    (row,) = db.sql("SELECT ? AS a, ? AS a, ? AS b, ? AS c, ? AS d", values)
    assert row == dict(zip(["a", "a:1", "b", "c", "d"], values, strict=True))


def test_a_range_of_heaps_has_the_values_of_the_table(db):
    db.build("grundy", to=5000)
    select = "SELECT value FROM heap_values(:game) WHERE heap >= :first"
    rows = db.sql(select, {"game": "grundy", "first": 4000})
    assert [row["value"] for row in rows] == db.values("grundy")[4000:].tolist()


@pytest.mark.parametrize(
    ("statement", "parameters"),
    [
        ("SELEC 1", ()),
        ("DELETE FROM blocks", ()),
        ("SELECT ?", ()),
        ("SELECT ?", "a"),
        ("SELECT ?", [2**63]),
        ("SELECT ?", [[1, 2]]),
        ("SELECT :a", {"b": 1}),
        (None, ()),
    ],
)
def test_a_wrong_statement_or_parameter_is_bad_input(db, statement, parameters):
    with pytest.raises(nimbase.InputError):
        db.sql(statement, parameters)


def test_the_rows_keep_the_limits(db):
    heaps = "FROM heap_values('nim') WHERE heap < 1e18"
    with pytest.raises(nimbase.LimitError, match="memory"):
        db.sql(f"SELECT * {heaps}", memory_limit=10**7)
    with pytest.raises(nimbase.LimitError, match="time"):
        db.sql(f"SELECT count(*) {heaps}", time_limit=0.1)


def test_a_file_is_published_with_its_credit_and_digests(db):
    db.build("kayles", to=999)
    (table,) = db.pack("open.db", title="Kayles", license="CC0-1.0")
    Path("digests").write_text(table.digest)
    received = nimbase.open("open.db")
    about = {"title": "Kayles", "author": None, "license": "CC0-1.0", "citation": None}
    assert received.info().about == about
    assert received.verify(expect="digests")
    received.build("grundy", to=9)
    assert not received.verify(expect="digests")

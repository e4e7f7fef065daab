import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import nimbase


def program(*arguments):
    command = [sys.executable, "-m", "nimbase", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def assert_has_fields(ours, fields):
    for name, field in fields.items():
        own = getattr(ours, name)
        if name in ("moves", "components"):
            assert len(own) == len(field)
            for pair in zip(own, field, strict=True):
                assert_has_fields(*pair)
        else:
            assert own == field, name


@pytest.mark.parametrize(
    "position",
    [
        "chomp:3x4",
        "grundy:5,8 + nim:3",
        "wythoff:3,4 + fibonacci-nim:7",
        "cram:2x3",
        "nim:0",
        "kayles:IXIIII + dawsons-chess:5",
    ],
)
def test_an_answer_has_the_fields_of_the_programs_json(position):
    printed = program("query", position, "--moves", "all", "--remoteness", "--format", "json")
    answer = nimbase.open().query(position, moves="all", remoteness=True)
    assert_has_fields(answer, json.loads(printed.stdout))


def test_large_numbers_are_ints():
    answer = nimbase.open().query("nim:2^62")
    assert (answer.value, answer.moves[0].take, answer.moves[0].leave) == (2**62, 2**62, [])
    assert not hasattr(answer.moves[0], "row")


def test_what_is_unknown_is_none():
    answer = nimbase.open().query("grundy:1e18")
    assert (answer.outcome, answer.value, answer.moves) == (None, None, None)
    assert "beyond any machine" in answer.unknown
    assert "--" not in nimbase.open().query("0.007:1e6", time_limit=0.01).unknown


def test_a_search_that_outlasts_the_first_try_is_finished(db):
    answer = db.query("0.007:40000", save=True, time_limit=600)
    stored = nimbase.open("games.db").query("0.007:40000", source="database")
    assert (answer.source, stored.source) == ("search", "database")
    assert answer.value == stored.value
    db.query("0.06:500")
    assert [table.ruleset for table in db.info().tables] == ["0.007"]


def test_many_positions_and_many_threads(db):
    positions = [f"kayles:{heap}" for heap in range(300)]
    values = [answer.value for answer in db.query_many(positions, moves="none")]
    with ThreadPoolExecutor(4) as pool:
        assert [answer.value for answer in pool.map(db.query, positions)] == values
    assert values[:5] == [0, 1, 2, 3, 1]


@pytest.mark.parametrize(
    "call",
    [
        lambda db: db.query("kayels:5"),
        lambda db: db.query(5),
        lambda db: db.query("nim:1", moves="some"),
        lambda db: db.query("nim:1", limit=-1),
        lambda db: db.query("nim:1", time_limit=0),
        lambda db: db.query("chomp:3x3", misere=True),
        lambda db: db.query("graph(none):a"),
        lambda db: db.query_many("nim:1"),
        lambda db: db.build(0.07, to=9),
        lambda db: db.build("grundy"),
        lambda db: db.build("grundy", to=-1),
        lambda db: db.build("chomp", to=5),
        lambda db: db.build("grundy", to=9, progress=3),
        lambda db: db.values("chomp", to="3x3"),
        lambda db: db.table("grundy", "openings", to=9),
        lambda db: db.export("grundy", "x.xlsx", to=9),
        lambda db: db.export("grundy", "games.db", to=9),
        lambda db: db.merge(7),
        lambda db: db.sample("nim", to=9, count=-1),
    ],
)
def test_bad_input_is_a_value_error_without_flags(db, call):
    with pytest.raises(nimbase.Error) as raised:
        call(db)
    assert isinstance(raised.value, ValueError)
    assert "--" not in str(raised.value)


def test_a_missing_file_is_an_error():
    with pytest.raises(nimbase.DatabaseError, match="gone.db"):
        nimbase.open("gone.db")


def test_reprs_are_readable(db):
    answer = db.query("grundy:6")
    assert repr(answer) == "<Answer grundy:6: N, value 1, '6 -> 2+4'>"
    assert repr(answer.moves[0]) == "<Move '6 -> 2+4' in part 1, wins>"
    assert repr(db.build("kayles", to=9)) == "[<Table kayles values to 9 (10 heaps)>]"


def test_the_program_has_its_exit_codes():
    assert program("query", "nim", "3", "--format", "outcome").stdout == "N\n"
    assert program("--version").stdout == f"nimbase {nimbase.__version__}\n"
    assert [program(*words).returncode for words in [["query", "x"], ["--bad"]]] == [2, 2]

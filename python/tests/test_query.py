import json
import pickle
import subprocess
import sys
import threading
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
    flags = "--moves all --order best --remoteness --explain --format json"
    fields = json.loads(program("query", position, *flags.split()).stdout)
    db = nimbase.open()
    answer = db.query(position, moves="all", order="best", remoteness=True, explain=True)
    assert_has_fields(answer, fields)
    assert_has_fields(pickle.loads(pickle.dumps(answer)), fields)
    assert set(fields) <= set(dir(answer))


def test_what_was_not_asked_for_is_none_also_after_pickling():
    answer = nimbase.open().query("kayles:9")
    for copy in answer, pickle.loads(pickle.dumps(answer)):
        for move in copy.moves[0], pickle.loads(pickle.dumps(copy.moves[0])):
            assert (copy.remoteness, copy.explanation, move.remoteness) == (None, None, None)
            assert move.fields == {"heap": 9, "take": 1, "leave": [4, 4], "places": [[5]]}
            assert repr(move) == "<Move '9 -> 4+4' in part 1, wins>"
        assert repr(copy.components) == "[<Component kayles:9: value 4>]"
        with pytest.raises(AttributeError):
            copy.value = 1


def test_a_long_result_is_whole():
    heaps = ",".join(["1000"] * 3001)
    assert nimbase.open().query(f"nim:{heaps}").moves[0].result.count("1000") == 3000


def test_a_node_that_is_named_like_a_number_stays_text(db):
    db.build_graph("big", roots=[2**60 + 1], moves=lambda n: [n - 1] if n % 2 else [])
    assert db.query(nimbase.node("big", 2**60 + 1)).moves[0].to == [str(2**60)]


def test_large_numbers_are_ints():
    answer = nimbase.open().query("nim:2^62")
    assert (answer.value, answer.moves[0].take, answer.moves[0].leave) == (2**62, 2**62, [])
    assert not hasattr(answer.moves[0], "row")


def test_what_is_unknown_is_none():
    answer = nimbase.open().query("grundy:1e18")
    assert (answer.outcome, answer.value, answer.moves) == (None, None, None)
    assert "beyond any machine" in answer.unknown
    assert "--" not in nimbase.open().query("0.007:1e6", time_limit=0.01).unknown


def test_a_value_that_needs_a_search_is_found(db):
    answer = db.query("cram:4x9", moves="none", time_limit=600)
    assert (answer.value, answer.unknown) == (1, None)


SHORT_OF_MEMORY = """
import mmap, resource, time, nimbase
db = nimbase.open()
mapped = lambda: int(open("/proc/self/statm").read().split()[0]) * mmap.PAGESIZE
most = mapped() + 2**34
resource.setrlimit(resource.RLIMIT_AS, (most, most))
assert db.query("sub(squares):20000", source="search").source == "search"
assert len(db.values("nim", to=10**6)) > 10**6
hoard = mmap.mmap(-1, most - mapped() - 2**28, prot=0)
time.sleep(0.2)
for limit in None, 2**31:
    print(db.query("sub(squares):2e8", time_limit=1e6, memory_limit=limit).unknown)
    try:
        db.values("sub(squares)", to=2e8, time_limit=1e6, memory_limit=limit)
    except nimbase.LimitError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_search_fits_in_the_memory_that_is_free_by_then():
    command = [sys.executable, "-c", SHORT_OF_MEMORY]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.count("more than the memory limit") == 4


def test_a_save_takes_its_own_findings_while_another_thread_saves(db):
    def positions():
        yield "0.007:3000"
        other = threading.Thread(target=lambda: db.query("0.06:3000", save=True))
        other.start()
        other.join()
        db.query("0.6:3000", source="search")
        yield "0.014:3000"

    db.query_many(positions(), save=True)
    assert {table.ruleset for table in db.info().tables} == {"0.007", "0.014", "0.06"}


def test_a_search_is_saved(db):
    answer = db.query("0.007:9000", save=True, time_limit=600)
    stored = nimbase.open("games.db").query("0.007:9000", source="database")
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
        lambda db: db.query("nim:1", order="worst"),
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


def test_a_limit_is_explained_without_flags(db):
    with pytest.raises(nimbase.LimitError, match="time limit") as raised:
        db.table("chomp", to="14x14", time_limit=0.01)
    with pytest.raises(nimbase.LimitError, match="option `to=9`") as missing:
        db.pack("packed.db", "grundy", to=9)
    assert "--" not in f"{raised.value} {missing.value}"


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

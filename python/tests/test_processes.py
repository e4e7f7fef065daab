"""The package in the children of `multiprocessing`."""

import multiprocessing
import pickle

import nimbase

SEARCHES = ["cram:5x6", "0.007:30000"]
INHERITED = {}


def work(db, game):
    """Use the threads in each way: for a search, a build, a survey and a verification."""
    values = [db.query(f"{position} + nim:0", source="search").value for position in SEARCHES]
    tables = db.build(game, to=40000) + db.build("0.1x", to=200, threads=2)
    return values, [table.digest for table in tables], bool(db.verify(deep=True))


def work_on_inherited(game):
    return work(INHERITED["db"], game)


def test_a_forked_child_searches_and_builds(db):
    INHERITED["db"] = db
    values, _, _ = work(db, "0.6")
    games = ["0.007", "0.37", "0.06"]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.map_async(work_on_inherited, games).get(timeout=300)
    assert results == [work(db, game) for game in games]
    assert results[0][0] == values and None not in values


def test_a_database_can_be_sent_to_a_new_process(db):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        _, digests, _ = pool.apply_async(work, (db, "0.6")).get(timeout=300)
    assert set(digests) == {table.digest for table in db.info().tables}


def test_reports_can_be_pickled(db):
    def copy(report):
        return pickle.loads(pickle.dumps(report))

    tables = db.build("kayles", to=200)
    db.export("kayles", "kayles.csv")
    move = nimbase.Solver(lambda n: [nimbase.Sum(n - 1, 0)] if n else []).best_move(1)
    for report in tables, db.info(), db.verify(), db.compare("kayles", "kayles.csv"), move:
        assert copy(report) == report
    picture = db.picture("chomp:3x4")
    assert (copy(picture).svg, copy(copy(picture)).png) == (picture.svg, picture.png)

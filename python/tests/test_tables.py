import os
import signal
import sqlite3
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import nimbase


def test_values_are_indexed_by_heap(db):
    db.build("grundy", to=1e4)
    values = db.values("grundy")
    assert (values.shape, values.dtype, values[13]) == ((10_001,), np.int64, 3)
    assert db.values("wythoff", to=8)[3, 5] == 0
    assert db.values("wythoff", to=8)[1, 1] == 2
    assert db.table("lasker", start=2**63 - 1, to=2**63 - 1)["value"].tolist() == [2**63]
    with pytest.raises(nimbase.LimitError):
        db.values("nim", to=10**12, memory_limit=10**6)


def test_tables_and_summaries_go_into_pandas(db):
    openings = pd.DataFrame(db.table("chomp", "openings", to=(2, 3)))
    assert openings.iloc[-1].to_dict() == {"rows": 2, "columns": 3, "row": 2, "column": 3}
    assert len(db.build("0.7x", to=300)) == 8
    assert pd.DataFrame(db.summary()).set_index("ruleset").loc["0.77", "period"] == 12


def test_files_are_exported_packed_merged_and_verified(db):
    (table,) = db.build("officers", to=500)
    db.export("officers", "b.bfile", to=3)
    assert Path("b.bfile").read_text() == "0 0\n1 0\n2 1\n3 2\n"
    assert db.compare("officers", "b.bfile")
    Path("b.bfile").write_text("0 0\n1 7\n")
    assert db.compare("officers", "b.bfile").differences == 1

    assert db.pack("small.db", "officers", to=99)[0].entries == 100
    other = nimbase.open("other.db", create=True)
    assert [added.digest for added in other.merge("small.db", "games.db")] == [table.digest]
    assert other.verify(deep=True)
    with sqlite3.connect("other.db") as connection:
        connection.execute("UPDATE blocks SET payload = x'00'")
    report = other.verify()
    assert not report and "heaps 0 to 500" in report.damage[0]
    assert len(db.remove("officers")) == 1 and db.info().tables == []


def test_a_misere_quotient_has_its_order(db):
    assert db.build("0.75", to=100, misere=True)[0].details["order"] == 8
    assert db.query("0.75:1e18", misere=True, source="database").outcome is not None


def test_a_sample_is_fixed_by_its_seed(db):
    lost = db.sample("nim", to=15, heaps=3, outcome="P", count=5, seed=1)
    assert lost == db.sample("nim", to=15, heaps=3, outcome="P", count=5, seed=1)
    assert [answer.outcome for answer in db.query_many(lost)] == ["P"] * 5


def test_pictures_show_in_a_notebook(db):
    for picture in [db.plot("grundy", to=99), db.picture("chomp:3x4", winning=True)]:
        assert ElementTree.fromstring(picture._repr_svg_()).tag.endswith("svg")
        picture.save("picture.png")
        assert Path("picture.png").read_bytes().startswith(b"\x89PNG")


def test_ctrl_c_stops_a_build_with_its_work_saved(db):
    def interrupt_from_another_thread(task, done, total):
        # That thread runs only if the build has let go of the GIL.
        if done > 0:
            threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()

    with pytest.raises(KeyboardInterrupt):
        db.build("0.007", to=10**7, progress=interrupt_from_another_thread)
    assert 0 < db.info().tables[0].entries < 10**7
    assert db.verify()


def test_ctrl_c_stops_a_search(db):
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        db.query("0.007:1e7", time_limit=3600)
    assert db.query("0.007:99").outcome is not None


def test_an_exception_in_the_progress_function_stops_the_build(db):
    with pytest.raises(ZeroDivisionError):
        db.build("0.007", to=10**7, progress=lambda task, done, total: 1 / 0)


def test_a_file_that_is_named_as_in_the_oeis_is_a_b_file(db, tmp_path):
    db.export("grundy", "b002188.txt", to=3)
    db.export("grundy", "grundy.txt", to=3)
    assert (tmp_path / "b002188.txt").read_text().endswith("2 0\n3 1\n")
    assert (tmp_path / "grundy.txt").read_text().endswith("2,0\n3,1\n")

"""Python's own `sqlite3` is a second copy of SQLite in the process, with locks of its own."""

import contextlib
import gc
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import nimbase

WRITER = """
import sqlite3, sys
connection = sqlite3.connect("games.db", timeout=float(sys.argv[1]))
for _ in range(int(sys.argv[2])):
    with connection:
        connection.execute("insert into notes values (randomblob(3000))")
"""
READER = """
import sqlite3, sys
connection = sqlite3.connect("games.db")
connection.executescript("begin; select count(*) from notes")
print(flush=True)
sys.stdin.read()
"""
DYING_PARENT = """
import os, sys, threading, nimbase
db = nimbase.open("games.db")
threading.Thread(target=lambda: db.build("0.007", to=3000)).start()
while not os.path.exists("games.db-journal"):
    pass
if os.fork() == 0:
    print(flush=True)
    sys.stdin.read()
    os._exit(0)
"""
HOLDS = {
    "read": "begin; select count(*) from notes",
    "write": "begin; insert into notes values (1)",
}


def start_writer(timeout, rows):
    command = [sys.executable, "-c", WRITER, str(timeout), str(rows)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


def another_process_can_write():
    _, error = start_writer(0, 1).communicate()
    assert not error or "database is locked" in error
    return not error


def connect(timeout=0):
    return sqlite3.connect("games.db", timeout=timeout, isolation_level=None)


@pytest.fixture
def notes(db):
    db.build("0.6", to=2000)
    with contextlib.closing(connect()) as connection:
        connection.execute("create table notes (note)")
        yield connection
        assert connection.execute("pragma integrity_check").fetchall() == [("ok",)]
    assert db.verify()


def crowd_out():
    for number in range(20):
        nimbase.open(f"{number}.db", create=True).info()


USES = {
    "query": lambda db: nimbase.open("games.db").query("0.6:1999"),
    "info": lambda db: db.info(),
    "verify": lambda db: db.verify(),
    "pack": lambda db: db.pack("packed.db"),
    "merge from": lambda db: nimbase.open("other.db", create=True).merge("games.db"),
    "export": lambda db: [db.export("0.6", "rows.csv") for _ in range(2)],
    "many files": lambda db: (db.info(), crowd_out()),
}
REFUSALS = {
    "build": (lambda db: db.build("0.007", to=3000, time_limit=0.1), "time limit"),
    "remove": (lambda db: db.remove("0.6", time_limit=0.1), "time limit"),
    "pack onto": (lambda db: db.pack("games.db"), "database itself"),
    "export onto": (lambda db: nimbase.open().export("kayles", "games.db"), "nimbase database"),
    "as edges": (lambda db: db.load_graph("graph(g)", "games.db"), "games.db"),
    "as a b-file": (lambda db: db.compare("0.6", "games.db"), "games.db"),
}


@pytest.mark.parametrize("hold", HOLDS)
@pytest.mark.parametrize("use", [*USES, *REFUSALS])
def test_the_users_lock_is_respected_and_kept(db, notes, hold, use):
    notes.executescript(HOLDS[hold])
    if use in USES:
        USES[use](db)
    else:
        attempt, cause = REFUSALS[use]
        with pytest.raises(nimbase.Error, match=cause):
            attempt(db)
    gc.collect()
    assert not another_process_can_write()
    notes.commit()
    assert another_process_can_write()
    assert [table.ruleset for table in db.info().tables] == ["0.6"]


def test_a_read_waits_for_the_users_exclusive_lock(db, notes):
    notes.execute("begin exclusive")
    with pytest.raises(nimbase.LimitError):
        db.verify(time_limit=0.1)
    assert not another_process_can_write()
    notes.commit()


def test_our_lock_is_respected_and_outlives_a_close(db, notes):
    # This reader keeps the build from committing, so the build holds its lock meanwhile.
    reader = subprocess.Popen(
        [sys.executable, "-c", READER], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    reader.stdout.readline()
    with ThreadPoolExecutor() as threads:
        try:
            build = threads.submit(db.build, "0.007", to=3000)
            while not os.path.exists("games.db-journal"):
                assert not build.done()
            connect().close()
            open("games.db", "rb").close()
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                notes.execute("begin immediate")
            probe = "import sqlite3; sqlite3.connect('games.db', 0).execute('begin immediate')"
            assert (
                b"locked"
                in subprocess.run([sys.executable, "-c", probe], capture_output=True).stderr
            )
        finally:
            reader.communicate()
    assert build.result()[0].entries == 3001


def test_a_forked_child_does_not_keep_the_lock_of_its_killed_parent(notes):
    notes.executescript(HOLDS["read"])
    parent = subprocess.Popen(
        [sys.executable, "-c", DYING_PARENT], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    with parent:
        parent.stdout.readline()
        parent.kill()
        assert parent.wait() == -signal.SIGKILL
        notes.commit()
        assert another_process_can_write()


def test_no_write_is_lost_among_threads_and_processes(db, notes):
    rows, done = 150, threading.Event()

    def write():
        for _ in range(rows):
            with contextlib.closing(connect(timeout=600)) as connection:
                connection.execute("insert into notes values (randomblob(3000))")

    def read():
        while not done.is_set():
            answer = nimbase.open("games.db").query("0.6:2000 + nim:1", source="database")
            assert answer.value == expected

    expected = db.query("0.6:2000 + nim:1").value
    with ThreadPoolExecutor(3) as threads:
        writer, process = threads.submit(write), start_writer(600, rows)
        readers = [threads.submit(read) for _ in range(2)]
        try:
            while not writer.done() or process.poll() is None:
                db.build("0.007", to=9000)
                db.remove("0.007")
        finally:
            done.set()
    assert [task.result() for task in [writer, *readers]] == [None] * 3
    assert process.communicate()[1] == ""
    assert notes.execute("select count(*) from notes").fetchone() == (2 * rows,)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_descriptors_do_not_pile_up(db, notes, tmp_path):
    def open_files():
        paths = (os.path.realpath(entry) for entry in os.scandir("/proc/self/fd"))
        return [path for path in paths if path.startswith(str(tmp_path))]

    for number in range(50):
        shutil.copy("games.db", f"{number}.db")
    notes.executescript(HOLDS["write"])
    for number in range(50):
        db.info()
        nimbase.open(f"{number}.db").info()
    assert len(open_files()) < 15
    for number in range(50):
        os.remove(f"{number}.db")
    db.info()
    assert not [path for path in open_files() if "deleted" in path]
    notes.commit()


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_query_waits_for_a_writer_while_other_threads_run(db, is_interrupted):
    db.build("0.007", to=3000)
    writer = sqlite3.connect("games.db", check_same_thread=False)
    writer.execute("begin exclusive")
    # Without the GIL, the timer could do neither.
    if is_interrupted:
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            db.query("0.007:2999", time_limit=3600)
        writer.close()
    else:
        threading.Timer(0.5, writer.close).start()
    answer = db.query("0.007:2999", time_limit=3600)
    assert (answer.source, answer.unknown) == ("database", None)

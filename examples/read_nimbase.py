#!/usr/bin/env python3
"""Read a nimbase database with Python's standard library, following docs/format.md.

usage: read_nimbase.py FILE RULESET STATE...   print the Grundy value of each state
       read_nimbase.py FILE                    check and print the digest of each table

RULESET is spelled as in the catalogue: grundy, 0.77, chomp, wythoff, graph(demo), sub(1,3,4).
STATE is a heap, Chomp row lengths (8,5,1), a pair for Wythoff or Fibonacci Nim (3,5) or the
name of a node.
Where only Chomp's P-positions are stored, a loss prints as 0 and a win as N. A node of a graph
with cycles that has no finite value prints as N or D.
A state that the file does not cover prints as ?. Of other games and kinds of table, only the
digests are checked. Damage or bad input exits with 1.
Needs Python 3.9 and SQLite 3.37, or later.
"""

from __future__ import annotations

import re
import sqlite3
import sys
from contextlib import closing
from hashlib import sha256
from io import BytesIO
from itertools import accumulate
from math import comb
from pathlib import Path

NIMB = 0x4E494D42
HEAP_GAME = re.compile(r"nim|grundy|(sub|allbut)\(.*\)|[0-9A-F{][^.]*(\..*)?")
PAIR_GAMES = ("wythoff", "fibonacci-nim")


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def words(*numbers: int) -> bytes:
    return b"".join(n.to_bytes(8, "little") for n in numbers)


class Payload(BytesIO):
    """The few bincode types that blocks are made of."""

    def number(self) -> int:
        first = self.read(1)[0]
        return first if first < 251 else int.from_bytes(self.read(2 ** (first - 250)), "little")

    def numbers(self) -> list[int]:
        return [self.number() for _ in range(self.number())]

    def blob(self) -> bytes:
        return self.read(self.number())

    def packed(self) -> int:
        return int.from_bytes(self.blob(), "little")

    def smith_value(self) -> int | str:
        _counter, value, finite_options = self.number(), self.number(), self.numbers()
        if value:
            return value - 1
        return "N" if 0 in finite_options else "D"


def field(packed: int, width: int, i: int) -> int:
    return (packed >> i * width) % (1 << width)


class Table:
    """A row of the catalogue, and its blocks. Nothing is used before its checksum has passed."""

    def __init__(self, db: sqlite3.Connection, row: sqlite3.Row) -> None:
        text = "".join(f"{'' if column is None else column}\n" for column in row[:13])
        require(sha256(text.encode()).hexdigest()[:16] == row["checksum"], "damaged: catalogue")
        self.db, self.row = db, row
        self.name = "{ruleset} {kind} {reach}".format_map(row)
        self.label = sha256("{ruleset}\n{kind}\n{scope}".format_map(row).encode()).digest()

    def is_readable(self) -> bool:
        return self.row["codec"] == 1 and self.row["kind"] in ("values", "p-positions")

    def block(self, index: int) -> tuple[int, int, Payload, bytes]:
        """The start, stop, payload and hash of the block that covers an index."""
        found = self.db.execute(
            "SELECT start, stop, checksum, payload FROM blocks"
            " WHERE table_id = ? AND start <= ? ORDER BY start DESC LIMIT 1",
            (self.row["id"], index),
        ).fetchone()
        # A lost block must not pass for an empty one: its Chomp losses would read as wins.
        require(found and index < found["stop"], f"damaged: {self.name} lacks index {index}")
        start, stop, checksum, payload = found
        hashed = sha256(self.label + words(start, stop) + payload).digest()
        require(hashed[:8] == checksum, f"damaged: the block at {start} of {self.name}")
        return start, stop, Payload(payload), hashed

    def checked_digest(self) -> str:
        shape = [self.row[column] or 0 for column in ("extent", "preperiod", "period")]
        if self.row["saltus"]:
            shape.append(self.row["saltus"])
        digest, index = sha256(self.label + words(*shape)), 0
        while index < self.row["extent"]:
            _, index, _, hashed = self.block(index)
            digest.update(hashed)
        require(digest.hexdigest() == self.row["digest"], f"damaged: the digest of {self.name}")
        return digest.hexdigest()

    def value(self, index: int) -> int:
        start, _, payload, _ = self.block(index)
        palette = list(accumulate(payload.numbers()))
        return palette[field(payload.packed(), (len(palette) - 1).bit_length(), index - start)]

    def is_p_position(self, rank: int) -> bool:
        start, _, payload, _ = self.block(rank)
        _count, width = payload.number(), payload.read(1)[0]
        lows, highs = payload.packed(), payload.packed()
        ones = [bit for bit, digit in enumerate(reversed(f"{highs:b}")) if digit == "1"]
        offsets = ((bit - i) << width | field(lows, width, i) for i, bit in enumerate(ones))
        return rank - start in offsets

    def node_value(self, wanted: bytes) -> int | str | None:
        # A scan is the shortest way; for a large graph, bisect on by_name instead.
        index, has_cycles = 0, self.row["scope"].startswith("cycles:")
        while index < self.row["extent"]:
            _, index, payload, _ = self.block(index)
            for _ in range(payload.number()):
                name = payload.blob()
                value = payload.smith_value() if has_cycles else payload.number()
                _by_name, _moves = payload.number(), payload.numbers()
                if name == wanted:
                    return value
        return None

    def lookup(self, state: list[int]) -> int | str | None:
        """The answer for a heap, a pair or a shape, or None if this table does not cover it."""
        periods = 0
        if self.row["ruleset"] == "chomp":
            index = chomp_rank(state, self.row["scope"])
        elif self.row["ruleset"] == "wythoff":
            index = comb(max(state) + 1, 2) + min(state)
        elif self.row["ruleset"] == "fibonacci-nim":
            index = comb(state[0] + 1, 2) + min(state)
        else:
            index, preperiod, period = state[0], self.row["preperiod"], self.row["period"]
            if period and index >= preperiod:
                periods, offset = divmod(index - preperiod, period)
                index = preperiod + offset
        if index is None or index >= self.row["extent"]:
            return None
        if self.row["kind"] == "p-positions":
            return 0 if self.is_p_position(index) else "N"
        return self.value(index) + periods * (self.row["saltus"] or 0)


def chomp_rank(rows: list[int], box: str) -> int | None:
    height, width = map(int, box.split("x"))
    if len(rows) > height or rows[0] > width:
        if rows[0] > height or len(rows) > width:
            return None
        rows = [sum(row > column for row in rows) for column in range(rows[0])]
    # The zeros that pad the shape would add nothing to the sum.
    return sum(comb(row + k - 1, k) for row, k in zip(rows, range(height, 0, -1), strict=False))


def parse(ruleset: str, text: str) -> list[int]:
    is_known = ruleset in ("chomp", *PAIR_GAMES) or HEAP_GAME.fullmatch(ruleset)
    require(is_known, f"this reader cannot look up {ruleset}")
    parts = text.split(",")
    require(all(part.isdecimal() for part in parts), f"{text!r}: expected whole numbers")
    state = [int(part) for part in parts]
    if ruleset == "chomp":
        require(state == sorted(state, reverse=True), f"{text!r}: rows must not grow")
        require(state[0], f"{text!r}: the empty board is no position")
        return [row for row in state if row]
    size, form = (2, "two numbers") if ruleset in PAIR_GAMES else (1, "one heap")
    require(len(state) == size, f"{text!r}: expected {form}")
    return state


def answer(tables: list[Table], ruleset: str, text: str) -> int | str:
    tables = [table for table in tables if table.row["ruleset"] == ruleset and table.is_readable()]
    # Chomp's boxes overlap, and a value says more than N does.
    tables.sort(key=lambda table: table.row["kind"] != "values")
    if ruleset.startswith("graph("):
        results = (table.node_value(text.encode()) for table in tables)
    else:
        state = parse(ruleset, text)
        results = (table.lookup(state) for table in tables)
    return next((result for result in results if result is not None), "?")


def main(file: str, ruleset: str = "", *states: str) -> None:
    with closing(sqlite3.connect(Path(file).absolute().as_uri() + "?mode=ro", uri=True)) as db:
        db.row_factory = sqlite3.Row
        db.execute("BEGIN")  # One snapshot, in case a build is replacing tables.
        require(db.execute("PRAGMA application_id").fetchone()[0] == NIMB, "not a nimbase file")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        require(version in (1, 2, 3), f"format {version}, but this reader knows only 1 to 3")
        # Check every row, or one whose ruleset is damaged would pass for a game not stored.
        tables = [Table(db, row) for row in db.execute("SELECT * FROM catalogue ORDER BY id")]
        if states:
            lines = [answer(tables, ruleset, state) for state in states]
        else:
            lines = [f"{table.checked_digest()}  {table.name}" for table in tables]
    sys.stdout.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    if len(sys.argv) in (1, 3) or sys.argv[1].startswith("-"):
        sys.exit("usage: read_nimbase.py FILE [RULESET STATE...]")
    try:
        main(*sys.argv[1:])
    except (ValueError, OSError, sqlite3.Error) as error:
        sys.exit(f"{sys.argv[1]}: {' '.join(str(error).split())}")
    except (LookupError, OverflowError, TypeError) as error:
        # Damage can change a column's name or type, which no checksum covers.
        sys.exit(f"{sys.argv[1]}: damaged: {error}")

"""The package against what it replaces, as ratios within one run: `python benches/package.py`."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import nimbase

ROUNDS = 5
PROGRAM = [sys.executable, "-m", "nimbase"]
Work = Callable[[], object]


def race(name: str, ours: Work, theirs: Work) -> None:
    """Print the median times. The rounds alternate, so that a busy moment slows both."""
    times: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        results = []
        for work, own in zip([ours, theirs], times, strict=True):
            start = time.perf_counter()
            results.append(work())
            own.append(time.perf_counter() - start)
        if results[1] is not None and results[0] != results[1]:
            raise SystemExit(f"{name}: the results differ")
    fast, slow = map(statistics.median, times)
    print(f"{name:<52} {fast:7.3f} s against {slow:7.3f} s  {slow / fast:5.1f}x")


def race_queries(db: nimbase.Database, name: str, positions: list[str]) -> None:
    command = [*PROGRAM, "--db", str(db.path), "query", "--input", "-", "--format", "json"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as pipe:

        def ask(position: str) -> Any:
            assert pipe.stdin and pipe.stdout
            pipe.stdin.write(position + "\n")
            pipe.stdin.flush()
            return json.loads(pipe.stdout.readline())

        race(
            f"{name}, against the JSON pipe",
            lambda: [db.query(position).outcome for position in positions],
            lambda: [ask(position)["outcome"] for position in positions],
        )


def race_solver(name: str, moves: Callable[[Any], Iterable[Any]], states: list[Any]) -> None:
    def recursion() -> list[int | None]:
        @cache
        def value(state: Any) -> int:
            reached = {value(option) for option in moves(state)}
            mex = 0
            while mex in reached:
                mex += 1
            return mex

        return [value(state) for state in states]

    def solve() -> list[int | None]:
        solver = nimbase.Solver(moves)
        return [solver.value(state) for state in states]

    race(f"Solver on {name}, against functools.cache", solve, recursion)


def queen(square: tuple[int, int]) -> list[tuple[int, int]]:
    a, b = square
    straight = [(rest, b) for rest in range(a)] + [(a, rest) for rest in range(b)]
    return straight + [(a - take, b - take) for take in range(1, min(a, b) + 1)]


def main(folder: Path) -> None:
    db, rng = nimbase.open(folder / "games.db", create=True), random.Random(1)
    db.build("grundy", "sub(squares)", to=10**4)
    db.build("grundy", to=10**7)
    db.build("chomp", to="8x8")
    race_queries(db, "Grundy's game", [f"grundy:{rng.randrange(10**3)}" for _ in range(20_000)])
    race_queries(
        db, "Subtract a square", [f"sub(squares):{rng.randrange(10**4)}" for _ in range(20_000)]
    )
    race_queries(db, "Chomp", db.sample("chomp", to="8x8", count=10_000, seed=1))

    def export() -> None:
        command = [*PROGRAM, "--db", str(db.path), "export", "grundy"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    race("10^7 values into NumPy, against export", lambda: db.values("grundy"), export)
    race_solver("half", lambda n: range(n - n // 2, n), list(range(4000)))
    race_solver("Wythoff", queen, [(a, b) for a in range(120) for b in range(120)])
    race_solver("take 1 to 3", lambda n: range(max(n - 3, 0), n), list(range(300_000)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

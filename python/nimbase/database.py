"""A database: its queries, and all that builds, reads and shares its tables."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native
from ._native import Answer, Options
from .errors import Error, InputError
from .names import state_name
from .reports import Comparison, Info, Picture, Table, Verification
from .solver import Moves, State

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

FilePath = str | os.PathLike[str]
Bound = int | float | str | tuple[int, int]
"""How far a table reaches: the last heap, or a box such as `"8x10"` or `(8, 10)`."""
SqlValue = int | float | str | bytes | None

_DEFAULT_OPTIONS = Options()


class Work(TypedDict, total=False):
    """The keywords that all long work takes."""

    time_limit: float | None
    """In seconds."""
    memory_limit: int | None
    """In bytes."""
    threads: int | None
    progress: Callable[[str, int, int], object] | None
    """Called now and then with the task, the steps done and their total."""


def _path(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, not {path!r}")
    return os.fspath(path)


def _bound(to: Bound | None) -> str | None:
    if isinstance(to, tuple):
        return "x".join(map(str, to))
    return None if to is None else str(to)


def _ruleset(ruleset: str) -> str:
    # As a number, the code 0.070 and the code 0.07 would be the same, and 0.1e3 would be 100.
    if not isinstance(ruleset, str):
        raise InputError(f"a ruleset must be text such as '0.07' or 'kayles', not {ruleset!r}")
    return ruleset


def _rulesets(rulesets: Iterable[str]) -> list[str]:
    return [_ruleset(ruleset) for ruleset in rulesets]


def _clauses(define: FilePath) -> dict[str, str]:
    # Every clause has an arrow.
    is_text = isinstance(define, str) and ("->" in define or "→" in define)
    return {"text" if is_text else "path": _path(define)}


def _quoted(name: object) -> str:
    return '"' + str(name).replace('"', '""') + '"'


def _selection(
    ruleset: str, table: str | None, to: Bound | None, start: int | None, misere: bool
) -> dict[str, object]:
    keys = {"ruleset": _ruleset(ruleset), "table": table, "to": _bound(to)}
    return {**keys, "start": start, "misere": bool(misere)}


def _tables(tables: list[dict[str, Any]]) -> list[Table]:
    return [Table(**table) for table in tables]


def node(graph: str, name: object) -> str:
    """The position of one token on a stored graph, with the quotes that its name may need.

    >>> node("queens", (3, 5))
    'graph("queens"):"(3, 5)"'
    """
    return f"graph({_quoted(graph)}):{_quoted(state_name(name))}"


class Database:
    """A nimbase file, with live search behind it. `nimbase.open` makes one.

    Threads may share it. Long work releases the GIL, and Ctrl-C stops it with the work saved.
    """

    def __init__(
        self, path: FilePath | None = None, *, create: bool = False, also: Iterable[FilePath] = ()
    ) -> None:
        further = [also] if isinstance(also, str | os.PathLike) else also
        main = None if path is None else os.path.abspath(_path(path))
        self._paths = main, [os.path.abspath(_path(file)) for file in further]
        self._files = _native.Files(*self._paths)
        if create:
            self._files.create(_DEFAULT_OPTIONS)
        self._tablebase = _native.Tablebase(self._files)

    @property
    def path(self) -> Path | None:
        """The file that is written."""
        return self._files.path()

    def __reduce__(self) -> tuple[Callable[[], Database], tuple[()]]:
        """Another process opens the same files."""
        main, also = self._paths
        return partial(Database, main, also=also), ()

    def __repr__(self) -> str:
        return f"<Database {self.path}>"

    def query(
        self,
        position: str,
        *,
        moves: Literal["best", "winning", "all", "none"] = "best",
        order: Literal["usual", "best"] = "usual",
        misere: bool = False,
        remoteness: bool = False,
        explain: bool = False,
        source: Literal["auto", "database", "search"] = "auto",
        limit: int | None = 1000,
        save: bool = False,
        time_limit: float | None = None,
        memory_limit: int | None = None,
    ) -> Answer:
        """Say who wins a position such as `"chomp:8x10"` or `"grundy:5,8 + nim:3"`, and how.

        What cannot be found within the limits, 10 seconds and 2 GiB by default, is `None`.
        `limit` is the most moves to list, and `order="best"` lists the winning ones first.
        `explain` shows the work in `explanation`, and `save` stores what live search found.
        """
        options = _DEFAULT_OPTIONS
        if time_limit is not None or memory_limit is not None:
            options = Options(time_limit, memory_limit)
        tablebase = self._tablebase.for_saving(_DEFAULT_OPTIONS) if save else self._tablebase
        misere, remoteness, explain = bool(misere), bool(remoteness), bool(explain)
        try:
            return tablebase.query(
                position, moves, order, source, limit, misere, remoteness, explain, options
            )
        finally:
            if save:
                tablebase.save(_DEFAULT_OPTIONS)

    def query_many(
        self, positions: Iterable[str], *, save: bool = False, **options: Any
    ) -> list[Answer]:
        """Answer each position as `query` does. What one search learns serves the next."""
        if isinstance(positions, str):
            raise InputError("query_many takes a list of positions; query takes one")
        if not save:
            return [self.query(position, **options) for position in positions]
        # Other threads go on with this database, and nothing of theirs is saved.
        own = object.__new__(Database)
        own._tablebase = self._tablebase.for_saving(_DEFAULT_OPTIONS)
        try:
            return own.query_many(positions, **options)
        finally:
            own._tablebase.save(_DEFAULT_OPTIONS)

    def build(
        self,
        *rulesets: str,
        to: Bound | None = None,
        define: FilePath | None = None,
        values: bool = False,
        misere: bool = False,
        replace: bool = False,
        **work: Unpack[Work],
    ) -> list[Table]:
        """Compute tables into the file, resuming from what it holds.

        `x` in a code is any octal digit, so `"0.xxx"` is 512 games; if some of several games fail,
        the rest are built before the error is raised. `values` stores a board's Grundy values too.
        `define` has the clauses for a name such as `"rule(half)"`: a text with `->`, or a file.
        """
        if not rulesets:
            raise InputError("name a ruleset to build, as in build('grundy', to=10**6)")
        names, options, defined = _rulesets(rulesets), Options(**work), []
        if define is not None:
            if len(names) > 1:
                raise InputError("`define` has the clauses of one rule")
            defined.append(self._files.define(names[0], _clauses(define), bool(replace), options))
            if to is None:
                return _tables(defined)
        flags = (bool(values), bool(misere), bool(replace))
        built, failed = self._files.build(names, _bound(to), flags, options)
        if failed:
            raise Error(f"{len(failed)} of the games failed, the first being {failed[0]}")
        return _tables(defined + built)

    def build_graph(
        self,
        name: str,
        *,
        roots: Iterable[State],
        moves: Moves[State],
        node_name: Callable[[State], str] = state_name,
        cycles: bool = False,
        replace: bool = False,
        **work: Unpack[Work],
    ) -> Table:
        """Store as `graph(name)` every state that `moves` can reach from the `roots`.

        Ask about one with `query(node(name, state))`. With `cycles`, endless play is a draw.
        If `moves` raises an exception, or the states need more than 2 GiB or `memory_limit`,
        nothing is stored.
        """
        # `node` has to find the states, and `str` names a set by the order in which it was made.
        node_name = state_name if node_name is str else node_name
        game, flags = (roots, moves, node_name), (bool(cycles), bool(replace))
        ruleset = f"graph({_quoted(name)})"
        return Table(**self._files.build_graph(ruleset, game, flags, Options(**work)))

    def load_graph(
        self,
        ruleset: str,
        edges: FilePath,
        *,
        format: str | None = None,
        cycles: bool = False,
        replace: bool = False,
        **work: Unpack[Work],
    ) -> Table:
        """Store a game such as `"graph(fib)"` from a file of edges, as `build --edges` does."""
        flags, options = (bool(cycles), bool(replace)), Options(**work)
        return Table(
            **self._files.load_graph(_ruleset(ruleset), _path(edges), format, flags, options)
        )

    def info(self) -> Info:
        """List what the file holds."""
        info = self._files.info(_DEFAULT_OPTIONS)
        return Info(**{**info, "tables": _tables(info["tables"])})

    def values(
        self, ruleset: str, *, to: Bound | None = None, **work: Unpack[Work]
    ) -> NDArray[Any]:
        """The Grundy values as an array, indexed by heap; for Wythoff's game, by both heaps.

        By default it has all that is stored. What lies beyond that is computed, but not stored.
        """
        # NumPy takes longer to load than most runs of the program, so it waits until it is needed.
        from . import arrays

        selection = _selection(ruleset, "values", to, None, False)
        return arrays.grid(ruleset, self._files.columns(selection, True, Options(**work)))

    def table(
        self,
        ruleset: str,
        table: str | None = None,
        *,
        to: Bound | None = None,
        start: int | None = None,
        misere: bool = False,
        **work: Unpack[Work],
    ) -> NDArray[np.void]:
        """Any table of `export` as a structured array, which `pandas.DataFrame` takes as it is."""
        from . import arrays

        selection = _selection(ruleset, table, to, start, misere)
        return arrays.records(self._files.columns(selection, False, Options(**work)))

    def export(
        self,
        ruleset: str,
        path: FilePath,
        *,
        table: str | None = None,
        to: Bound | None = None,
        start: int | None = None,
        misere: bool = False,
        format: Literal["csv", "jsonl", "bfile", "sqlite", "text"] | None = None,
        width: int | None = None,
        **work: Unpack[Work],
    ) -> None:
        """Write a table to a file, atomically. By default its name chooses the format."""
        selection = _selection(ruleset, table, to, start, misere)
        self._files.export(selection, _path(path), format, width, Options(**work))

    def summary(self, *rulesets: str, **work: Unpack[Work]) -> list[dict[str, str | int | None]]:
        """A row for each stored heap game, which `pandas.DataFrame` takes as it is.

        The columns are those of `nimbase summary`. An apparent period is only a conjecture.
        """
        return self._files.summary(_rulesets(rulesets), Options(**work))

    def compare(
        self, ruleset: str, path: FilePath, *, table: str | None = None, **work: Unpack[Work]
    ) -> Comparison:
        """Hold a b-file or a CSV file to a table."""
        selection = _selection(ruleset, table, None, None, False)
        return Comparison(**self._files.compare(selection, _path(path), Options(**work)))

    def sample(
        self,
        ruleset: str,
        *,
        to: Bound,
        outcome: Literal["P", "N"] | None = None,
        heaps: int = 1,
        count: int = 10,
        seed: int | None = None,
        misere: bool = False,
        **work: Unpack[Work],
    ) -> list[str]:
        """Draw distinct random positions within the bound. A seed fixes them."""
        bound, numbers, options = str(_bound(to)), (heaps, count, seed), Options(**work)
        return self._files.sample(_ruleset(ruleset), bound, outcome, numbers, misere, options)

    def count(
        self,
        ruleset: str,
        *,
        to: Bound,
        heaps: int,
        start: int = 0,
        unordered: bool = False,
        **work: Unpack[Work],
    ) -> dict[str, int]:
        """How many sums of so many heaps, from `start` to `to`, are won ("N") and lost ("P")."""
        numbers = (start, str(_bound(to)), heaps)
        won, lost = self._files.count(_ruleset(ruleset), numbers, unordered, Options(**work))
        return {"N": int(won, 16), "P": int(lost, 16)}

    def plot(
        self,
        ruleset: str,
        table: str | None = None,
        *,
        to: Bound | None = None,
        **work: Unpack[Work],
    ) -> Picture:
        """Draw a table."""
        selection = _selection(ruleset, table, to, None, False)
        return Picture(self._files.plot(selection, Options(**work)))

    def picture(
        self, position: str, *, winning: bool = False, misere: bool = False, **work: Unpack[Work]
    ) -> Picture:
        """Draw a position; with `winning`, with its winning moves marked."""
        return Picture(
            self._tablebase.picture(position, bool(winning), bool(misere), Options(**work))
        )

    def sql(
        self,
        statement: str,
        parameters: Sequence[SqlValue] | Mapping[str, SqlValue] = (),
        **work: Unpack[Work],
    ) -> list[dict[str, SqlValue]]:
        """Run one statement that reads, as `nimbase sql` does, and give a dict for each row.

        `parameters` has the values of its `?`, or by name those of its `:name`.
        """
        values = dict(parameters) if isinstance(parameters, Mapping) else parameters
        columns, rows = self._files.sql(statement, values, Options(**work))
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def verify(
        self, *, deep: bool = False, expect: FilePath | None = None, **work: Unpack[Work]
    ) -> Verification:
        """Check the file for damage; with `deep`, also check every table against its game.

        `expect` names a file of digests, one to a line, of just the tables that it must hold.
        """
        digests = None if expect is None else _path(expect)
        report = self._files.verify(bool(deep), digests, Options(**work))
        return Verification(report["damage"], _tables(report["undamaged"]), report["mismatches"])

    def pack(
        self,
        output: FilePath,
        *rulesets: str,
        to: Bound | None = None,
        title: str | None = None,
        author: str | None = None,
        license: str | None = None,
        citation: str | None = None,
        **work: Unpack[Work],
    ) -> list[Table]:
        """Write a compact copy of the file, or of these games in it.

        It keeps the title, author, license and citation that it is not given.
        """
        if to is not None and not rulesets:
            raise InputError("`to` needs the ruleset that it is for")
        names, credit = _rulesets(rulesets), (title, author, license, citation)
        return _tables(self._files.pack(_path(output), names, _bound(to), credit, Options(**work)))

    def merge(self, *files: FilePath, **work: Unpack[Work]) -> list[Table]:
        """Add the tables of other files. If any table conflicts, nothing is added."""
        return _tables(self._files.merge([_path(file) for file in files], Options(**work)))

    def remove(
        self,
        ruleset: str,
        kind: str | None = None,
        *,
        to: Bound | None = None,
        **work: Unpack[Work],
    ) -> list[Table]:
        """Delete a game's tables, or those of one kind, and list them."""
        return _tables(self._files.remove(_ruleset(ruleset), kind, _bound(to), Options(**work)))

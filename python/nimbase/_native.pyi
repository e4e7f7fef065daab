from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, Literal, final

from typing_extensions import Self, disjoint_base

__all__ = [
    "Answer",
    "Component",
    "Move",
    "Record",
    "Sum",
    "Files",
    "Options",
    "nim_product",
    "nim_quotient",
    "Tablebase",
    "Picture",
    "Solver",
    "VERSION",
    "run_program",
]

VERSION: str

_Source = Literal["formula", "period", "database", "search"]
_Report = dict[str, Any]
_Selection = dict[str, object]
_States = tuple[Hashable, ...]

def nim_product(left: int, right: int) -> int: ...
def nim_quotient(left: int, right: int) -> int: ...
def run_program(arguments: list[str]) -> int: ...

@disjoint_base
class Record:
    """An object whose attributes are named like the program's JSON fields."""

    def __getattribute__(self, name: str, /) -> Any: ...
    def __dir__(self) -> list[str]: ...

@final
class Answer(Record):
    """What is known of a position. `None` means unknown, or not asked for."""

    def __new__(cls, fields: dict[str, Any]) -> Self: ...
    position: str
    play: Literal["normal", "misere"]
    outcome: Literal["N", "P", "D"] | None
    value: int | None
    finite_options: list[int] | None
    remoteness: int | None
    source: _Source | None
    ended: bool
    components: list[Component]
    moves: list[Move] | None
    more_moves: bool
    explanation: str | None
    unknown: str | None

@final
class Component(Record):
    """What is known of one part of a sum."""

    def __new__(cls, fields: dict[str, Any]) -> Self: ...
    position: str
    value: int | None
    finite_options: list[int] | None
    source: _Source | None

@final
class Move(Record):
    """A move. Some of its attributes are its own game's, and the dict `fields` has just those."""

    def __new__(cls, fields: dict[str, Any]) -> Self: ...
    component: int
    wins: bool | None
    draws: bool | None
    value: int | None
    remoteness: int | None
    text: str
    after: str
    result: str
    fields: dict[str, Any]

@final
class Sum:
    """A move into several independent games at once, such as `Sum(left, right)`."""

    def __new__(cls, *parts: Hashable) -> Self: ...
    @property
    def parts(self) -> tuple[Any, ...]: ...
    def __getnewargs__(self) -> tuple[Any, ...]: ...

@final
class Options:
    def __new__(
        cls,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        threads: int | None = None,
        progress: Callable[[str, int, int], object] | None = None,
    ) -> Self: ...

@final
class Picture:
    def svg(self) -> str: ...
    def png(self) -> bytes: ...

@final
class Solver:
    def __new__(
        cls, moves: Callable[[Any], Iterable[Hashable]], cycles: bool, options: Options
    ) -> Self: ...
    def value(self, states: _States) -> tuple[int | None, list[int] | None]: ...
    def outcome(self, states: _States, misere: bool) -> Literal["N", "P", "D"]: ...
    def winning_moves(self, states: _States, misere: bool) -> list[tuple[int, Any]]: ...
    def best_move(self, states: _States, misere: bool) -> tuple[int, Any] | None: ...
    def remoteness(self, states: _States, misere: bool) -> int | None: ...
    def __len__(self) -> int: ...

@final
class Tablebase:
    def __new__(cls, files: Files) -> Self: ...
    def query(
        self,
        position: str,
        moves: str,
        order: str,
        source: str,
        limit: int | None,
        misere: bool,
        remoteness: bool,
        explain: bool,
        options: Options,
    ) -> Answer: ...
    def for_saving(self, options: Options) -> Tablebase: ...
    def save(self, options: Options) -> None: ...
    def picture(self, position: str, winning: bool, misere: bool, options: Options) -> Picture: ...

@final
class Files:
    def __new__(cls, path: str | None, also: list[str]) -> Self: ...
    def path(self) -> Path | None: ...
    def create(self, options: Options) -> None: ...
    def info(self, options: Options) -> _Report: ...
    def build(
        self, patterns: list[str], to: str | None, flags: tuple[bool, bool, bool], options: Options
    ) -> tuple[list[_Report], list[str]]: ...
    def define(
        self, name: str, clauses: dict[str, str], replace: bool, options: Options
    ) -> _Report: ...
    def load_graph(
        self,
        ruleset: str,
        path: str,
        format: str | None,
        flags: tuple[bool, bool],
        options: Options,
    ) -> _Report: ...
    def build_graph(
        self, ruleset: str, game: tuple[object, ...], flags: tuple[bool, bool], options: Options
    ) -> _Report: ...
    def columns(
        self, selection: _Selection, last_only: bool, options: Options
    ) -> list[tuple[str, bytearray | list[int | str | None]]]: ...
    def export(
        self,
        selection: _Selection,
        path: str,
        format: str | None,
        width: int | None,
        options: Options,
    ) -> None: ...
    def plot(self, selection: _Selection, options: Options) -> Picture: ...
    def compare(self, selection: _Selection, path: str, options: Options) -> _Report: ...
    def summary(
        self, patterns: list[str], options: Options
    ) -> list[dict[str, str | int | None]]: ...
    def sample(
        self,
        ruleset: str,
        to: str,
        outcome: str | None,
        numbers: tuple[int, int, int | None],
        misere: bool,
        options: Options,
    ) -> list[str]: ...
    def count(
        self, ruleset: str, numbers: tuple[int, str, int], unordered: bool, options: Options
    ) -> list[str]: ...
    def sql(
        self, statement: str, parameters: object, options: Options
    ) -> tuple[list[str], list[list[int | float | str | bytes | None]]]: ...
    def verify(self, deep: bool, expect: str | None, options: Options) -> _Report: ...
    def pack(
        self,
        output: str,
        names: list[str],
        to: str | None,
        credit: tuple[str | None, ...],
        options: Options,
    ) -> list[_Report]: ...
    def merge(self, files: list[str], options: Options) -> list[_Report]: ...
    def remove(
        self, ruleset: str, kind: str | None, to: str | None, options: Options
    ) -> list[_Report]: ...

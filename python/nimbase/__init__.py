"""A tablebase for impartial games: who wins, and with what move?

>>> import nimbase
>>> answer = nimbase.open().query("chomp:8x10", moves="winning")
>>> answer.outcome, [(move.row, move.column) for move in answer.moves]
('N', [(4, 9), (5, 6)])
"""

from collections.abc import Iterable

from ._native import VERSION, Answer, Component, Move, Sum
from .database import Database, FilePath, node
from .errors import DatabaseError, Error, InputError, LimitError
from .nimber import Nimber
from .reports import Comparison, Info, Picture, Table, Verification
from .solver import Option, Solver

__version__: str = VERSION

__all__ = [
    "Answer",
    "Comparison",
    "Component",
    "Database",
    "DatabaseError",
    "Error",
    "Info",
    "InputError",
    "LimitError",
    "Move",
    "Nimber",
    "Option",
    "Picture",
    "Solver",
    "Sum",
    "Table",
    "Verification",
    "node",
    "open",
]


def open(
    path: FilePath | None = None, *, create: bool = False, also: Iterable[FilePath] = ()
) -> Database:
    """Open a database: the file at `path`, or else the one that the program uses by default.

    A missing file is an error, unless `create` is true. The files in `also`, and then those in
    `NIMBASE_PATH`, are only read. The starter tables stand behind them all.
    """
    return Database(path, create=create, also=also)

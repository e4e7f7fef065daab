"""What the operations on a database report."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from . import _native
from .errors import Error, InputError


@dataclass(frozen=True, repr=False)
class Table:
    """One stored table. Its fields are those of `nimbase info --format json`."""

    ruleset: str
    kind: str
    to: str
    entries: int
    period: int | None
    preperiod: int | None
    saltus: int | None
    digest: str
    details: dict[str, int]
    """Further numbers of its kind, such as the `order` of a misère quotient."""
    description: str

    def __repr__(self) -> str:
        return f"<Table {self.description}>"


@dataclass(frozen=True)
class Info:
    """What a database holds."""

    path: Path
    format_version: int
    tables: list[Table]
    unfinished: list[str]
    """The tables that an interrupted build left, and that a build can resume."""
    about: dict[str, str | None] = field(default_factory=dict)
    """The `title`, `author`, `license` and `citation` that `pack` was given."""


@dataclass(frozen=True)
class Verification:
    """What `verify` found. It is true if nothing is damaged or other than expected."""

    damage: list[str]
    undamaged: list[Table]
    mismatches: list[str] = field(default_factory=list)
    """How the tables differ from the expected digests."""

    def __bool__(self) -> bool:
        return not self.damage and not self.mismatches


@dataclass(frozen=True)
class Comparison:
    """How a file compares with a table. It is true if every row was compared, and agrees."""

    compared: int
    differences: int
    first_difference: str | None
    unreached: int
    """The rows that lie beyond what is known."""

    def __bool__(self) -> bool:
        return self.differences == 0 and self.unreached == 0


@dataclass(frozen=True)
class _Drawn:
    """A picture in both formats, as it is pickled."""

    svg_text: str
    png_or_refusal: bytes | Error

    def svg(self) -> str:
        return self.svg_text

    def png(self) -> bytes:
        if isinstance(self.png_or_refusal, Error):
            raise self.png_or_refusal
        return self.png_or_refusal


class Picture:
    """A picture, which a notebook shows by itself."""

    def __init__(self, native: _native.Picture | _Drawn) -> None:
        self._native = native

    @property
    def svg(self) -> str:
        """The picture as a self-contained SVG document."""
        return self._native.svg()

    @property
    def png(self) -> bytes:
        """The picture as a PNG file."""
        return self._native.png()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a `.svg` or a `.png` file."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".svg", ".png"):
            raise InputError(f"a picture is saved as .svg or .png, not as {os.fspath(path)!r}")
        try:
            Path(path).write_bytes(self.png if suffix == ".png" else self.svg.encode())
        except OSError as error:
            raise Error(str(error)) from error

    def __reduce__(self) -> tuple[type["Picture"], tuple[_Drawn]]:
        try:
            return Picture, (_Drawn(self.svg, self.png),)
        except Error as refusal:
            return Picture, (_Drawn(self.svg, refusal),)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<Picture: see .svg, .png and .save(path)>"

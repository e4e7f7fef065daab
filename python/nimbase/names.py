"""The names under which states are stored."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any

from .errors import InputError


def state_name(state: object) -> str:
    """Like `str`, but equal states get one name, however and in whichever process they were made.

    >>> state_name((frozenset({8, 0}), 2.0))
    '(frozenset({0, 8}), 2)'
    """
    return _name(state, str)


def _name(state: Any, write: Callable[[object], str] = repr) -> str:
    kind = type(state)
    if kind is int or kind is str:
        return write(state)
    if kind is tuple:
        return f"({', '.join(map(_name, state))}{',' if len(state) == 1 else ''})"
    if kind.__module__ == "numpy" and getattr(state, "shape", None) == ():
        return _name(state.item(), write)
    if isinstance(state, Real) and not isinstance(state, int):
        return str(int(float(state))) if _is_whole(state) else write(state)
    if kind in (frozenset, set):
        return f"frozenset({{{', '.join(_sorted_names(state))}}})" if state else "frozenset()"
    text = write(state)
    if isinstance(state, frozenset) and text.startswith(f"{kind.__name__}("):
        return _name(frozenset(state))
    if isinstance(state, Mapping):
        items = sorted(f"{_name(key)}: {_name(value)}" for key, value in state.items())
        return f"{{{', '.join(items)}}}"
    if text == object.__repr__(state):
        raise InputError(
            f"{text} has no lasting name; give its class a __repr__, or pass node_name"
        )
    return _record_name(state, text)


def _is_whole(number: Any) -> bool:
    """Larger floats keep their shorter spelling, such as 1e+100."""
    return bool(abs(number) < 2**53 and number == int(number))


def _sorted_names(members: Iterable[object]) -> list[str]:
    """Whole numbers come first, by size."""

    def place(name: str) -> tuple[float, str]:
        return int(name) if name.removeprefix("-").isdecimal() else math.inf, name

    return sorted(map(_name, members), key=place)


def _record_name(state: Any, text: str) -> str:
    """A named tuple or a dataclass is named by its fields, unless it has a spelling of its own."""
    if dataclasses.is_dataclass(state):
        shown = [field.name for field in dataclasses.fields(state) if field.repr]
        ignored = [field.name for field in dataclasses.fields(state) if not field.compare]
    else:
        shown, ignored = list(getattr(state, "_fields", [])), []
    usual = ", ".join(f"{field}={getattr(state, field)!r}" for field in shown)
    if not text.endswith(f"{type(state).__name__}({usual})"):
        return text
    fields = (f"{field}={_name(getattr(state, field))}" for field in shown if field not in ignored)
    return f"{text.removesuffix(f'({usual})')}({', '.join(fields)})"

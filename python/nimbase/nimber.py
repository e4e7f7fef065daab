"""The field of nimbers."""

from dataclasses import dataclass
from operator import index
from typing import SupportsIndex

from ._native import nim_product, nim_quotient
from .errors import InputError


@dataclass(frozen=True, order=True, init=False)
class Nimber:
    """A number below 2**64, with the nim sum, product and quotient.

    >>> Nimber(24) * Nimber(17), Nimber(128) / 17, int(Nimber(5) + 3)
    (Nimber(128), Nimber(24), 6)
    """

    value: int

    def __init__(self, value: SupportsIndex) -> None:
        if not 0 <= index(value) < 2**64:
            raise InputError("a nimber must be from 0 to 2**64 - 1")
        object.__setattr__(self, "value", index(value))

    def __add__(self, other: SupportsIndex) -> "Nimber":
        return Nimber(self.value ^ Nimber(other).value)

    def __mul__(self, other: SupportsIndex) -> "Nimber":
        return Nimber(nim_product(self.value, Nimber(other).value))

    def __truediv__(self, other: SupportsIndex) -> "Nimber":
        return Nimber(nim_quotient(self.value, Nimber(other).value))

    def __rtruediv__(self, other: SupportsIndex) -> "Nimber":
        return Nimber(other) / self

    # Every nimber is its own negative.
    __radd__ = __sub__ = __rsub__ = __add__
    __rmul__ = __mul__

    def __index__(self) -> int:
        return self.value

    def __bool__(self) -> bool:
        return self.value != 0

    def __repr__(self) -> str:
        return f"Nimber({self.value})"

"""The benchmark's rules as a user would write them in Python: `memoised.py GAME BOUND`.

It prints the sum of the values, as `loops.c` does.
"""

import sys
from collections.abc import Callable, Iterable
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import isqrt


def mex(values: set[int]) -> int:
    value = 0
    while value in values:
        value += 1
    return value


@cache
def few(n: int) -> int:
    return mex({few(n - k) for k in (1, 3, 4) if k <= n})


@cache
def divide(n: int) -> int:
    return mex({divide(n // d) for d in range(2, 7) if n > 0})


@cache
def squares(n: int) -> int:
    return mex({squares(n - k * k) for k in range(1, isqrt(n) + 1)})


@cache
def condition(n: int) -> int:
    return mex({condition(n - k) for k in range(1, n + 1) if k % 3 != n % 3})


@cache
def split(n: int) -> int:
    return mex({split(n - 2 * k) ^ split(n - k) for k in range(1, n // 2 + 1)})


@cache
def divisor(n: int) -> int:
    small = [d for d in range(1, isqrt(n) + 1) if n % d == 0]
    return mex({divisor(n - d) for d in small} | {divisor(n - n // d) for d in small})


@cache
def no_repeat(n: int, last: int) -> int:
    return mex({no_repeat(n - k, k) for k in range(1, n + 1) if k != last})


@cache
def doubling(n: int, most: int) -> int:
    return mex({doubling(n - k, 2 * k) for k in range(1, min(n, most) + 1)})


@cache
def two_of_four(*piles: int) -> int:
    values = set()
    for i, j in combinations(range(4), 2):
        rest = piles[:i] + piles[i + 1 : j] + piles[j + 1 :]
        for left in product(range(piles[i]), range(piles[j])):
            values.add(two_of_four(*sorted(rest + left)))
    return mex(values)


def main(game: str, bound: int) -> None:
    numbers = range(bound + 1)
    games: dict[str, tuple[Callable[..., int], Iterable[tuple[int, ...]]]] = {
        value.__name__: (value, zip(numbers))
        for value in (few, divide, squares, condition, split, divisor)
    }
    if game == "two_of_four":
        games[game] = (two_of_four, combinations_with_replacement(numbers, 4))
    elif game not in games:
        pair = no_repeat if game == "no_repeat" else doubling
        games[game] = (pair, product(numbers, numbers))
    value, states = games[game]
    print(sum(value(*state) for state in states))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))

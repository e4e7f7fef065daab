import collections
import dataclasses
import random
from functools import cache, reduce
from operator import xor
from pathlib import Path

import numpy as np
import pytest

import nimbase
from nimbase import Solver, Sum


def half(heap):
    return range(heap - heap // 2, heap)


def random_game(seed):
    """Each of 12 states moves to a few smaller ones, or into a sum of two."""
    rng = random.Random(seed)

    def move(state):
        return [rng.randrange(state) for _ in range(rng.choice([1, 1, 2]))]

    return [[]] + [[move(state) for _ in range(rng.randrange(4))] for state in range(1, 12)]


def as_function(game):
    return lambda state: [parts[0] if len(parts) == 1 else Sum(*parts) for parts in game[state]]


@pytest.mark.parametrize("seed", range(20))
def test_the_solver_and_a_stored_graph_agree_with_the_definitions(db, seed):
    game = random_game(seed)

    @cache
    def value(state):
        reached = {reduce(xor, map(value, parts)) for parts in game[state]}
        return min(set(range(len(reached) + 1)) - reached)

    @cache
    def remoteness(states, misere):
        after = [
            remoteness(tuple(sorted([*states[:at], *parts, *states[at + 1 :]])), misere)
            for at, state in enumerate(states)
            for parts in game[state]
        ]
        lost = [moves for moves in after if moves % 2 == misere]
        return 1 + min(lost) if lost else 1 + max(after, default=-1)

    solver = Solver(as_function(game))
    db.build_graph("g", roots=range(12), moves=as_function(game))
    for a, b in [(11, 0), (10, 7), (9, 9), (8, 5)]:
        position = f"graph(g):{a},{b}"
        assert solver.value(a, b) == db.query(position).value == value(a) ^ value(b)
        for misere in [False, True]:
            moves = remoteness((b, a), misere)
            answer = db.query(position, misere=misere, moves="winning")
            assert solver.remoteness(a, b, misere=misere) == moves
            assert (
                solver.outcome(a, b, misere=misere) == answer.outcome == "PN"[(moves + misere) % 2]
            )
            found = set(solver.winning_moves(a, b, misere=misere))
            assert len(found) == len(answer.moves)


def test_depth_is_not_limited_by_recursion():
    solver = Solver(lambda n: [n - 1] if n else [], time_limit=600)
    assert solver.value(200_001) == 1


def test_cycles_are_draws_only_on_request(db):
    moves = {"a": ["b"], "b": ["a", "c"], "c": ["end"], "end": []}.get
    with pytest.raises(ValueError, match="cycles=True"):
        Solver(moves).value("a")
    solver = Solver(moves, cycles=True)
    assert [solver.outcome(state) for state in ["a", "b", "c", "end"]] == list("DDNP")
    assert (solver.value("b"), solver.finite_options("b")) == (None, [1])
    assert (solver.best_move("b"), solver.remoteness("b")) == ((0, "a"), None)
    db.build_graph("loop", roots=["a"], moves=moves, cycles=True)
    assert db.query("graph(loop):b").outcome == "D"


def test_an_exception_reaches_the_caller_and_spoils_nothing(db):
    failing = {5}

    def moves(heap):
        for rest in half(heap):
            if heap in failing and rest == heap - 1:
                raise KeyError(heap)
            yield rest

    solver = Solver(moves)
    with pytest.raises(KeyError):
        solver.value(40)
    with pytest.raises(KeyError):
        db.build_graph("half", roots=[40], moves=moves)
    assert db.info().tables == []
    failing.clear()
    assert [solver.value(n) for n in range(41)] == [Solver(half).value(n) for n in range(41)]


@pytest.mark.parametrize("limits", [{"time_limit": 0.2}, {"memory_limit": 10**7}])
@pytest.mark.parametrize(
    "moves", [lambda n: [n + 1], lambda n: range(n + 1, 10**18), lambda n: [2 * n]]
)
def test_an_endless_game_ends_at_the_limits(db, moves, limits):
    with pytest.raises(nimbase.LimitError):
        Solver(moves, **limits).value(1)
    with pytest.raises(nimbase.LimitError):
        db.build_graph("endless", roots=[1], moves=moves, **limits)


@pytest.mark.parametrize("moves", [lambda n: None, lambda n: [[n - 1]], 7])
def test_a_bad_function_is_bad_input(moves):
    with pytest.raises(nimbase.InputError):
        Solver(moves).value(3)


def test_states_keep_apart_by_name(db):
    moves = {1: ["1"], "1": []}.get
    with pytest.raises(nimbase.InputError, match="both named"):
        db.build_graph("g", roots=[1], moves=moves)
    db.build_graph("my game", roots=[1], moves=moves, node_name=repr)
    assert db.query(nimbase.node("my game", "'1'")).ended


def test_a_graph_is_loaded_from_a_file(db, caplog):
    Path("moves.txt").write_text("3 2\n3 2\n2 1\n")
    assert db.load_graph("graph(g)", "moves.txt", format="counted").entries == 3
    assert [db.query(f"graph(g):{node}").value for node in (1, 2, 3)] == [0, 1, 0]


@dataclasses.dataclass(frozen=True)
class Board:
    free: frozenset
    comment: str = dataclasses.field(default="", compare=False)


Turn = collections.namedtuple("Turn", "free left")
# These collide in a small hash table, so their order in a set is that in which they were added.
UP, DOWN = frozenset([0, 8, 16]), frozenset([16, 8, 0])


@pytest.mark.parametrize(
    "one, other, name",
    [
        (UP, DOWN, "frozenset({0, 8, 16})"),
        ((UP,), (DOWN,), "(frozenset({0, 8, 16}),)"),
        (frozenset([UP, "a"]), frozenset(["a", DOWN]), "frozenset({'a', frozenset({0, 8, 16})})"),
        (Board(UP, "first"), Board(DOWN), "Board(free=frozenset({0, 8, 16}))"),
        (Turn(UP, 2), Turn(DOWN, 2.0), "Turn(free=frozenset({0, 8, 16}), left=2)"),
        ((4 / 2, 0.5, "a"), (np.int64(2), np.float64(0.5), np.str_("a")), "(2, 0.5, 'a')"),
    ],
)
def test_equal_states_have_one_name(db, one, other, name):
    assert one == other and repr(one) != repr(other)
    for state in one, other:
        # The second build would be refused if its graph differed.
        db.build_graph("g", roots=[state], moves=lambda state: [] if state == "end" else ["end"])
    for state in one, other, name:
        assert db.query(nimbase.node("g", state)).value == 1


def test_a_state_that_is_named_by_its_address_is_refused(db):
    with pytest.raises(nimbase.InputError, match="no lasting name"):
        db.build_graph("g", roots=[(1, object())], moves=lambda _: [])

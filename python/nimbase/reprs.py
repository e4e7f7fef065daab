"""How an answer and its parts are shown."""

from ._native import Answer, Component, Move

_SHOWN_MOVES = 3


def of_answer(answer: Answer) -> str:
    facts: list[str] = [answer.outcome or "unknown"]
    if answer.value is not None:
        facts.append(f"value {answer.value}")
    if answer.remoteness is not None:
        facts.append(f"remoteness {answer.remoteness}")
    moves = answer.moves or []
    facts += [f"'{move.text}'" for move in moves[:_SHOWN_MOVES]]
    if len(moves) > _SHOWN_MOVES:
        facts.append(f"and {len(moves) - _SHOWN_MOVES} more")
    return f"<Answer {answer.position:.200}: {', '.join(facts)}>"


def of_component(component: Component) -> str:
    value = "no known value" if component.value is None else f"value {component.value}"
    return f"<Component {component.position:.200}: {value}>"


def of_move(move: Move) -> str:
    verdict = ", draws" if move.draws else {True: ", wins", False: ", loses", None: ""}[move.wins]
    return f"<Move '{move.text}' in part {move.component}{verdict}>"

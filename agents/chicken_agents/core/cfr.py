"""Counterfactual regret minimisation for a two-player zero-sum game in sequence form.

It is predictive CFR+ (Farina, Kroer and Sandholm, 2021), with alternating updates and an average that weights iteration
t by t squared. A seat's sequences are its moves at each of its information states; sequence 0 is the empty one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from chicken_envs.compiled import Array, jit, struct

INFORMATION_STATE = struct(("parent", "i4"), ("first", "i4"), ("end", "i4"))  # sequences; parents are listed first
PAYOFF = struct(("sequences", "i4", 2), ("value", "f4"))  # to seat 0, times the chance of the deal and the draws
CHECK_EVERY = 10  # iterations


class SequenceForm(NamedTuple):
    states: tuple[Array, Array]  # by seat
    payoffs: Array


class _Seat(NamedTuple):
    """Each array but the first has an entry for each sequence."""

    states: Array
    regrets: Array
    strategy: Array
    plan: Array  # the chance that the seat's own moves make the sequence
    average: Array  # of the plans


@jit
def _add_payoffs(payoffs: Array, seat: int, rivals_plan: Array, values: Array) -> None:
    sign = 1.0 - 2 * seat
    for index in range(len(payoffs)):
        payoff = payoffs[index]
        mine, rivals = np.uint32(payoff.sequences[seat]), np.uint32(payoff.sequences[1 - seat])
        values[mine] += sign * payoff.value * rivals_plan[rivals]


@jit
def _update(seat: _Seat, values: Array, share: float) -> None:
    """One step of predictive regret matching+ at each state. The new plan makes up that `share` of the average."""
    for index in range(len(seat.states) - 1, -1, -1):
        state, expected, total = seat.states[index], 0.0, 0.0
        for move in range(state.first, state.end):
            expected += seat.strategy[move] * values[move]
        for move in range(state.first, state.end):
            regret = values[move] - expected
            seat.regrets[move] = max(seat.regrets[move] + regret, 0.0)
            total += max(seat.regrets[move] + regret, 0.0)  # the last regret predicts the next
        for move in range(state.first, state.end if total > 0 else 0):
            seat.strategy[move] = max(seat.regrets[move] + (values[move] - expected), 0.0) / total
        values[state.parent] += expected
    for index in range(len(seat.states)):
        state = seat.states[index]
        for move in range(state.first, state.end):
            seat.plan[move] = seat.plan[state.parent] * seat.strategy[move]
            seat.average[move] += share * (seat.plan[move] - seat.average[move])


@jit
def _best_value(states: Array, values: Array) -> float:
    for index in range(len(states) - 1, -1, -1):
        state = states[index]
        best = values[state.first]
        for move in range(state.first + 1, state.end):
            best = max(best, values[move])
        values[state.parent] += best
    return values[0]


def _new_seat(states: Array) -> _Seat:
    counts = states["end"] - states["first"]
    strategy = np.append(1.0, np.repeat(1 / counts, counts))
    seat = _Seat(states, np.zeros_like(strategy), strategy, np.ones_like(strategy), np.ones_like(strategy))
    _update(seat, np.zeros_like(strategy), 1.0)
    return seat


def equilibrium(
    game: SequenceForm, gap: float, most_iterations: int, progress: Callable[[int, float], None]
) -> tuple[list[Array], float]:
    """Both seats' average plans, and seat 0's value.

    It stops once best responses to the plans gain no more than `gap`, on average over the seats.
    """
    seats = [_new_seat(states) for states in game.states]

    def values_of(seat: int, rivals_plan: Array) -> Array:
        values = np.zeros(len(seats[seat].plan))
        _add_payoffs(game.payoffs, seat, rivals_plan, values)
        return values

    weights = 0.0
    for iteration in range(1, most_iterations + 1):
        weights += iteration**2
        for seat in range(2):
            _update(seats[seat], values_of(seat, seats[1 - seat].plan), iteration**2 / weights)
        if iteration % CHECK_EVERY == 0:
            best = [_best_value(game.states[seat], values_of(seat, seats[1 - seat].average)) for seat in range(2)]
            progress(iteration, sum(best) / 2)
            if sum(best) / 2 <= gap:
                break
    return [seat.average for seat in seats], float(values_of(0, seats[1].average) @ seats[0].average)

"""evaluate.py advise"""

import argparse

from chicken_agents.apps.cli.common import add_game, add_json, print_json, spec_from, whole
from chicken_agents.apps.cli.judging import add_judge, scores
from chicken_agents.apps.coach.choices import choices_table
from chicken_agents.apps.coach.hints import hint
from chicken_agents.core.reports.console import how_judged, new_console
from chicken_agents.games.chickenfoot.advice.position import chickenfoot_position
from chicken_agents.games.dice.advice import dice_position, parse_hand, parse_offer
from chicken_envs import BadInput, Spec, Table

_FLAGS = {"dice": ("turn", "throw", "offer", "dice_left"), "chickenfoot": ("hand", "moves", "double")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    order = "yours, then the others' in playing order; in Chickenfoot, the totals before this round"
    parser.add_argument("--scores", type=scores, metavar="MINE,THEIRS", help=order)
    dice = parser.add_argument_group("dice", "The last turn follows from the scores.")
    dice.add_argument("--turn", type=whole(), metavar="POINTS", help="the turn's points before this throw")
    dice.add_argument("--throw", nargs="+", metavar="DICE", help="like 1 1 4 4 6 C; C is a chicken up, - a blank")
    dice.add_argument("--offer", metavar="POINTS,DICE[,C]", help="what you could steal; C if the chicken die comes too")
    dice.add_argument("--dice-left", metavar="DICE[,C]", help="with --turn: roll these, or bank?")
    tiles = parser.add_argument_group("chickenfoot")
    tiles.add_argument("--hand", nargs="+", metavar="TILES", help="as it is now, or as it was dealt, like 6-3 5-0 4-4")
    moves = "every turn of this round, like '6-6, 6-3, draw, draw 6-1, pass'; 6-3 lays the 6 against the table"
    tiles.add_argument("--moves", nargs="+", metavar="MOVES", help=moves)
    tiles.add_argument("--double", type=whole(), metavar="N", help="the round's double, if it was not the first move")
    add_judge(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    spec = spec_from(arguments, **({"players": len(arguments.scores)} if arguments.scores else {}))
    table = _position(spec, arguments)
    position = spec.position(table.view(0))
    advice = hint(table, effort=arguments.effort, threads=arguments.threads, show_progress=True)
    if arguments.json:
        return print_json({"position": position, "bust": not advice["moves"], **advice})
    console = new_console()
    console.print(f"{position[0].upper()}{position[1:]}\n", style="bold")
    if not advice["moves"]:
        return console.print("Nothing in that throw scores. It is a bust, and the turn passes.")
    console.out(choices_table(advice["moves"], advice["exact"]))
    opening = spec.rules.get("opening", 0)
    if opening and not arguments.scores[0]:
        console.print(f"\nYou are not on the board yet, so you cannot steal, or bank less than {opening}.")
    console.print(f"\n{how_judged(advice['exact'], advice['judge'])}", style="dim")


def _position(spec: Spec, arguments: argparse.Namespace) -> Table:
    for game, flags in _FLAGS.items():
        for flag in flags:
            if game != spec.game and getattr(arguments, flag) is not None:
                raise BadInput(f"--{flag.replace('_', '-')} is for {game}, not for {spec.game}.")
    if spec.game == "chickenfoot":
        if not arguments.hand:
            raise BadInput(
                'Give your tiles and the moves so far, like --hand "6-3 6-1 5-0 4-4 4-1 3-2 1-0" --moves 6-6.'
            )
        hand, moves = " ".join(arguments.hand), " ".join(arguments.moves or ())
        return chickenfoot_position(spec, hand, moves, double=arguments.double, scores=arguments.scores)
    if not arguments.scores:
        raise BadInput("Give the scores, yours first, like --scores 2350,4100.")
    return dice_position(
        spec,
        arguments.scores,
        turn=arguments.turn or 0,
        throw=None if arguments.throw is None else " ".join(arguments.throw),
        offer=None if arguments.offer is None else parse_offer(arguments.offer),
        dice_left=None if arguments.dice_left is None else parse_hand(arguments.dice_left),
    )

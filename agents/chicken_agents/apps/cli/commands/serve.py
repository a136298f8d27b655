"""evaluate.py serve: a table in the browser."""

import argparse
import gc
import ipaddress
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from chicken_agents.apps.cli.common import add_rules, whole
from chicken_agents.apps.study.order import people_for_balance
from chicken_agents.apps.study.study_file import named_agents, read_study
from chicken_agents.apps.web.game_manager import MOST_GAMES
from chicken_agents.apps.web.site import Settings, Site
from chicken_agents.apps.web.solves import MOST_SOLVES
from chicken_agents.evaluation.grading.judges import LEAST_EFFORT, MOST_EFFORT
from chicken_envs import GAMES, BadInput, game_spec
from chicken_envs.errors import require
from chicken_envs.options import read_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 lets other machines in")
    add("--port", type=whole(0, 65535), default=8000, help="default 8000; 0 takes any free port")
    add("--data", type=Path, default=Path("chicken-data"), metavar="DIR", help="where games are kept")
    add("--agent", action="append", default=[], metavar="[NAME=]AGENT", help="offer a run or other agent; repeatable")
    add("--study", metavar="FILE.toml", help="run a study in place of free play")
    add("--allow-host", action="append", default=[], metavar="NAME", help="another name for this server; repeatable")
    add("--max-games", type=whole(1, 100_000), default=MOST_GAMES, metavar="N", help=f"open at once ({MOST_GAMES})")
    add("--max-solves", type=whole(0, 1000), default=MOST_SOLVES, metavar="N", help=f"new dice tables ({MOST_SOLVES})")
    add("--effort", type=whole(LEAST_EFFORT, MOST_EFFORT), metavar="N", help="futures behind the coach's estimates")
    add_rules(parser)


def run(arguments: argparse.Namespace) -> None:
    require("web", "fastapi", "uvicorn")
    from chicken_agents.apps.web.server import Server, listen, open_site

    plan = read_study(arguments.study) if arguments.study else None
    agents, rules = named_agents(arguments.agent, Path()), _house_rules(arguments)
    with listen(arguments.host, arguments.port) as listener:
        host, port = listener.getsockname()[:2]
        address, machine = ipaddress.ip_address(host), socket.gethostname()
        own_names = () if address.is_loopback else (machine, f"{machine.partition('.')[0]}.local")
        hosts = (arguments.host, *own_names, *arguments.allow_host)
        settings = Settings(
            arguments.data, agents, plan, hosts, arguments.max_games, arguments.max_solves, arguments.effort, rules
        )
        for game in GAMES:  # rules that clash stop the start; the seats are for each table to choose
            game_spec(game, **settings.rules_for(game) | {"players": 2})
        with open_site(settings) as site:
            print("Getting the agents ready. The first start compiles them, which takes a while.", file=sys.stderr)
            site.warm_up()
            gc.freeze()  # or each full collection would walk all of numba's objects while people wait
            gc.set_threshold(10_000)  # so that most requests have come and gone by the next collection
            shown = machine if address.is_unspecified else f"[{host}]" if address.version == 6 else host
            _announce(site, f"http://{shown}:{port}", address.is_loopback)
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # a `kill` too leaves the database in one file
            with suppress(KeyboardInterrupt):
                Server(site).run([listener])


def _house_rules(arguments: argparse.Namespace) -> dict[str, Any]:
    """Each rule goes to whichever game has it."""
    if arguments.study and (arguments.rule or arguments.rules):
        raise BadInput("A study's rules go in its file, under [rules]. Leave out --rule and --rules.")
    options = {option.name: option for kind in GAMES.values() for option in kind.OPTIONS}
    return read_options(list(options.values()), arguments.rule, arguments.rules)


def _announce(site: Site, root: str, is_private: bool) -> None:
    if site.study:
        plan = site.study.plan
        balance = people_for_balance(len(plan.opponents), plan.spec.players)
        print(f"Hand out this link: {root}/study/{site.study.token}")
        print(f"Each person plays {plan.games} games. Order and seats balance with every {balance} people.")
    else:
        print(f"The table is at {root}/")
    if is_private:
        print("Only this machine can reach it. For phones and other computers, add --host 0.0.0.0.")
    else:
        print("Anyone on this network can reach it, by this machine's name or address. The traffic is not encrypted.")
    print(f"Games are kept in {site.settings.data}. Ctrl-C stops the server and loses none.", flush=True)

"""`serve`: tables in the browser, for free play or for a study."""

import gc
import ipaddress
import socket
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chicken_agents.apps.study.order import people_for_balance
from chicken_agents.apps.study.study_file import named_agents, read_study
from chicken_agents.apps.web.game_manager import MOST_GAMES
from chicken_agents.apps.web.solves import MOST_SOLVES
from chicken_agents.evaluation.grading.judges import LEAST_EFFORT, MOST_EFFORT
from chicken_envs import GAMES, BadInput, game_spec
from chicken_envs.errors import require
from chicken_envs.files import AnyPath
from chicken_envs.options import Option, parse_options
from chicken_envs.typed_numbers import whole_number

if TYPE_CHECKING:
    from chicken_agents.apps.web.site import Site


@dataclass(frozen=True)
class RunningServer:
    """What `serve` gives to `on_ready`.

    Attributes:
        url: The lobby's address, such as `http://127.0.0.1:8000/`.
        study_link: The link at which people join the study, if there is one.
        teacher_link: The secret link to the teacher's page, if there is a study.
        stop: Makes `serve` return. Any thread may call it.
    """

    url: str
    study_link: str | None
    teacher_link: str | None
    stop: Callable[[], None]


def house_options() -> list[Option]:
    """The options of all the games. One that several have takes the choices of each."""
    options: dict[str, Option] = {}
    for option in (option for kind in GAMES.values() for option in kind.OPTIONS):
        earlier = options.get(option.name, option).choices
        options[option.name] = replace(option, choices=tuple(dict.fromkeys((*earlier, *option.choices))))
    return list(options.values())


def _house_rules(given: Mapping[str, Any]) -> dict[str, Any]:
    rules = parse_options(house_options(), given)
    preset = rules.pop("preset", None)
    return {name: value for kind in GAMES.values() for name, value in kind.PRESETS.get(preset, {}).items()} | rules


def serve(
    data: AnyPath = "chicken-data",
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    study: AnyPath | None = None,
    agents: Sequence[str] = (),
    rules: Mapping[str, Any] | None = None,
    allow_hosts: Sequence[str] = (),
    max_games: int = MOST_GAMES,
    max_solves: int = MOST_SOLVES,
    effort: int | None = None,
    on_ready: Callable[[RunningServer], object] | None = None,
) -> None:
    """Runs the browser's tables until Ctrl-C or `stop`, as `evaluate.py serve` does. Needs the `web` extra.

    It blocks, and runs an event loop of its own, so in a notebook call it in a thread.

    Args:
        data: The folder in which games are kept.
        host: The address to listen on. `"0.0.0.0"` lets other machines in.
        port: 0 takes any free port.
        study: A study's file, to run in place of free play.
        agents: More opponents to offer, each `AGENT` or `NAME=AGENT`.
        rules: The house rules that free play starts from. Each goes to whichever game has it.
        allow_hosts: Other names by which browsers may reach this server.
        max_games: How many games may be open at once.
        max_solves: For how many new sets of rules browsers may have perfect play worked out.
        effort: The futures behind the coach's estimates.
        on_ready: Is given the links once the agents are loaded, and they are then not printed. Requests are
            answered once it has returned.

    Raises:
        BadInput: For a wrong file, agent or rule, or a port or folder that is in use.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     serve(folder, port=0, on_ready=lambda server: server.stop())
    """
    require("web", "fastapi", "uvicorn")
    from chicken_agents.apps.web.server import Server, listen, open_site
    from chicken_agents.apps.web.site import Settings

    if study and rules:
        raise BadInput("A study's rules go in its file, under [rules]. Leave out --rule and --rules.")
    with listen(host, whole_number("port", port, 0, 65535)) as listener:
        bound, port = listener.getsockname()[:2]
        address, machine = ipaddress.ip_address(bound), socket.gethostname()
        own_names = () if address.is_loopback else (machine, f"{machine.partition('.')[0]}.local")
        settings = Settings(
            Path(data),
            named_agents(_listed(agents), Path()),
            read_study(study) if study else None,
            (host, *own_names, *_listed(allow_hosts)),
            whole_number("max_games", max_games, 1),
            whole_number("max_solves", max_solves),
            None if effort is None else whole_number("effort", effort, LEAST_EFFORT, MOST_EFFORT),
            _house_rules(rules or {}),
        )
        for game in GAMES:  # rules that clash stop the start; the seats are for each table to choose
            game_spec(game, **settings.rules_for(game) | {"players": 2})
        if not on_ready:
            print("Getting the agents ready. The first start compiles them, which takes a while.", file=sys.stderr)
        with open_site(settings) as site:
            if site.registration and site.registration.news:
                warnings.warn(site.registration.news, stacklevel=2)
            site.warm_up()
            shown = machine if address.is_unspecified else f"[{bound}]" if address.version == 6 else bound
            server, url, service = Server(site), f"http://{shown}:{port}/", site.study
            study_link = f"{url}study/{service.token}" if service else None
            teacher_link = f"{url}teacher/{service.teacher}" if service else None
            running = RunningServer(url, study_link, teacher_link, server.stop)
            with _rare_collections(), suppress(KeyboardInterrupt):
                if on_ready:
                    on_ready(running)
                else:
                    _announce(site, running, address.is_loopback)
                server.run([listener])


def _listed(texts: Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(map(str, texts))


@contextmanager
def _rare_collections() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.freeze()  # or each full collection would walk all of numba's objects while people wait
    gc.set_threshold(10_000)  # so that most requests have come and gone by the next collection
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)


def _announce(site: "Site", running: RunningServer, is_private: bool) -> None:
    if plan := site.settings.study:
        balance = people_for_balance(len(plan.opponents), plan.spec.players)
        print(f"Hand out this link: {running.study_link}")
        print(f"The teacher's page, with its QR code and the report (keep this link secret): {running.teacher_link}")
        print(f"Each person plays {plan.games} games. Order and seats balance with every {balance} people.")
    else:
        print(f"The table is at {running.url}")
    if is_private:
        print("Only this machine can reach it. For phones and other computers, add --host 0.0.0.0.")
    else:
        print("Anyone on this network can reach it, by this machine's name or address. The traffic is not encrypted.")
    print(f"Games are kept in {site.settings.data}. Ctrl-C stops the server and loses none.", flush=True)

"""The parts of one running server, and what its owner may set."""

import asyncio
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chicken_agents.apps.coach.review_cache import ReviewCache
from chicken_agents.apps.store import Store
from chicken_agents.apps.study.registration import register
from chicken_agents.apps.study.study_file import Study
from chicken_agents.apps.web.coaching import Coaching
from chicken_agents.apps.web.game_manager import MOST_GAMES, GameManager
from chicken_agents.apps.web.live import LiveGame
from chicken_agents.apps.web.refusal import no_such_link
from chicken_agents.apps.web.rivals import Rivals
from chicken_agents.apps.web.solves import MOST_SOLVES, Solves
from chicken_agents.apps.web.study_service import StudyService, has_finished
from chicken_envs import BadInput
from chicken_envs.errors import quoted
from chicken_envs.games import game_type


@dataclass(frozen=True)
class Settings:
    data: Path
    agents: dict[str, str] = field(default_factory=dict)  # beyond the built-in ones: a name, and what to load
    study: Study | None = None
    hosts: tuple[str, ...] = ()  # names to answer to, beyond localhost and numeric addresses
    most_games: int = MOST_GAMES
    most_solves: int = MOST_SOLVES
    effort: int | None = None  # of estimated hints and reviews
    rules: dict[str, Any] = field(default_factory=dict)  # the house rules that free play starts from, of either game

    def rules_for(self, game: str) -> dict[str, Any]:
        return {option.name: self.rules[option.name] for option in game_type(game).OPTIONS if option.name in self.rules}


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings, plan = settings, settings.study
        opponents = plan.opponents if plan else {}
        for name, source in settings.agents.items():
            if opponents.get(name, source) != source:
                raise BadInput(f"{quoted(name)} names one agent in the study and another in --agent. Rename one.")
        self.store, solves = Store(settings.data), Solves(settings.most_solves)
        try:
            self.registration = register(self.store, plan) if plan else None
        except BaseException:
            self.store.close()
            raise
        running, sources = (self.registration.stored.id, self.registration.sources) if self.registration else ("", {})
        self.rivals = Rivals(settings.agents | sources, solves)
        self.games = GameManager(self.store, self.rivals, settings.most_games)
        self.reviews = ReviewCache(settings.data, settings.effort)
        self.coaching = Coaching(self.store, self.reviews, solves)
        self.studies = {
            stored.id: StudyService(self.games, stored, plan if stored.id == running else None)
            for stored in self.store.studies()
        }
        self.study = self.studies.get(running)

    def study_behind(self, token: str, for_teacher: bool = False) -> StudyService:
        """The study of a link for joining, or of a teacher's link."""
        for study in self.studies.values():
            secret = study.teacher if for_teacher else study.token
            if secret and secrets.compare_digest(token.encode(), secret.encode()):
                return study
        raise no_such_link()

    def warm_up(self) -> None:
        """Loads the agents before anyone waits for them, so that a wrong name or file stops the server's start."""
        if plan := self.settings.study:
            for name in plan.opponents:
                self.rivals.try_out(name, plan.spec)
        for name, source in self.settings.agents.items():
            try:
                self.rivals.try_named(name)
            except BadInput as error:  # it has the name where the path was, as a browser should see it
                raise BadInput(str(error).replace(repr(name), repr(source), 1)) from None
        if not plan:
            self.rivals.try_built_in()

    async def is_blind(self, game: LiveGame) -> bool:
        """Whether a game's opponents, hints and coach are kept from its person until their study is over."""
        return game.person is not None and not await asyncio.to_thread(has_finished, self.store, game.person)

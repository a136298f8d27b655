"""The training loop.

Saving the state is the one step that counts: a checkpoint is written before it, and all else follows from it. So a run
that is killed at any moment goes on from its latest state.
"""

import gc
import time
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from pkgutil import resolve_name

from chicken_agents.core.checkpoints import LATEST, checkpoint_name
from chicken_agents.core.weights import Weights
from chicken_agents.evaluation.matches.entrants import Entrant
from chicken_agents.training import evaluation
from chicken_agents.training.folder import STATE, unless_open
from chicken_agents.training.league import League
from chicken_agents.training.learners import LEARNERS
from chicken_agents.training.learners.learner import Learner
from chicken_agents.training.log import Scores, load_state, refusing_damage, save_state
from chicken_agents.training.run import Run
from chicken_agents.training.start import start_weights
from chicken_envs import BadInput

SAVE_EVERY = 60.0  # seconds, where checkpoints are further apart


class Event(Enum):
    """What an iteration ended with."""

    NOTHING = auto()
    SAVE = auto()
    CHECKPOINT = auto()  # which is also saved


class Trainer:
    """A run as it was last saved. Making one writes nothing."""

    def __init__(self, run: Run, opponent: Entrant | None = None, start: Weights | None = None) -> None:
        self.run, self.settings, self.opponent = run, run.settings, opponent
        self.log, arrays, notes = load_state(run.folder)
        self.learner: Learner = resolve_name(LEARNERS[run.settings.algo].home)(run.spec, run.settings)
        self.league = League(run, opponent)
        if arrays:
            with refusing_damage(run.folder / STATE):
                self.league.win_rates = {name: float(rate) for name, rate in notes["league"].items()}
                self.learner.load_state(arrays, notes["learner"], self.league.find)
        elif start := start or start_weights(run.spec, run.settings):
            self.learner.start_from(start)
        for member in self.league.win_rates:
            self.league.find(member)  # a wrong name is refused before anything is written

    def iterations(self) -> Iterator[Event]:
        """Trains to the end. After each iteration the caller may stop, and `save`."""
        log, clock, saved_at = self.log, None, self.log.seconds
        if not log.checkpoints:
            self._checkpoint()
            save_state(self.run.folder, log, {}, {})  # so that trained weights never lie in a folder with no state
        while (done := log.done(self.settings)) < 1:
            self._learn(done)
            now, minute = time.monotonic(), log.seconds // 60
            # The first iteration after a start may have had to compile, so it counts as an average one.
            log.seconds += now - clock if clock else log.seconds / log.iterations
            if log.seconds // 60 > minute:
                gc.collect()  # saves and plots leave large cycles, which Python would let pile up for hours
            clock, marks = now, self.settings.checkpoints
            event = Event.SAVE if log.seconds - saved_at > SAVE_EVERY else Event.NOTHING
            if int(log.done(self.settings) * marks) > int(done * marks):
                event = Event.CHECKPOINT
                self._checkpoint()
            if event != Event.NOTHING:
                saved_at = log.seconds
                self.save()
            yield event
        if not log.final:
            self._finish()
            yield Event.SAVE

    def _learn(self, done: float) -> None:
        number = self.log.iterations
        iteration = self.learner.learn(number, 1 - done, self.league.draw(number))
        if not abs(loss := iteration.figures["loss"]) < 1e30:
            raise BadInput(f"Training diverged, with a loss of {loss}. Start again with a lower learning rate.")
        self.league.record(iteration.results)
        self.log.add_iteration(iteration.steps, iteration.choices, iteration.figures)

    def _weights(self) -> Weights:
        notes = {"algo": self.settings.algo, "seed": self.settings.seed, "steps": self.log.steps}
        return replace(self.learner.weights(), notes=notes)

    def _evaluate(self, weights: Weights, steps: int, fewest_games: int, seed: int) -> Scores:
        """Plays the games that `steps` of training earn. The clock has no say, so a run counted in steps repeats."""
        asked = self.settings.test_games
        earned = min(max(steps // self.learner.steps_per_test_game, fewest_games), evaluation.MOST_GAMES)
        return evaluation.evaluate(weights, self.opponent, asked or earned, seed, is_exact=asked > 0)

    def _checkpoint(self) -> None:
        log, weights, name = self.log, self._weights(), checkpoint_name(self.log.steps)
        since = log.steps - (log.checkpoints[-1].steps if log.checkpoints else 0)
        scores = self._evaluate(weights, since, evaluation.FEWEST_GAMES, evaluation.CHECKPOINT_SEED)
        weights.save(self.run.folder / name)
        log.add_checkpoint(scores, evaluation.task_score(weights, self.settings, is_final=False))
        if log.steps:
            self.league.add_snapshot(name)

    def _finish(self) -> None:
        best = self.log.best(self.settings)
        assert best
        weights = Weights.load(self.run.folder / checkpoint_name(best.steps))
        steps = self.log.steps // 4
        self.log.final_task = evaluation.task_score(weights, self.settings, is_final=True)
        self.log.final = self._evaluate(weights, steps, evaluation.FEWEST_FINAL_GAMES, evaluation.FINAL_SEED)
        self.save()

    def save(self) -> None:
        with unless_open(self.run.folder / LATEST) as path:
            self._weights().save(path)
        self.learner.export(self.run.folder)
        arrays, notes = self.learner.save_state()
        save_state(self.run.folder, self.log, arrays, {"learner": notes, "league": self.league.win_rates})

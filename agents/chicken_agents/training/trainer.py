"""The training loop.

Saving the state is the one step that counts: a checkpoint is written before it, and all else follows from it. So a run
that is killed at any moment goes on from its latest state.
"""

import gc
import time
from collections.abc import Iterator
from dataclasses import replace

from chicken_agents.core.checkpoints import LATEST, checkpoint_name
from chicken_agents.core.weights import Weights
from chicken_agents.training import evaluation as exams
from chicken_agents.training.folder import STATE, Run
from chicken_agents.training.history import Checkpoint, load_state, refusing_damage, save_state
from chicken_agents.training.league import League
from chicken_agents.training.learners.learner import Learner
from chicken_agents.training.start import start_weights
from chicken_envs import Agent, BadInput

SAVE_EVERY = 60.0  # seconds, where checkpoints are further apart
FINAL_GAMES = 1000  # at least


def new_learner(run: Run) -> Learner:
    if run.settings.algo == "ppo":
        from chicken_agents.training.learners.ppo import PpoLearner

        return PpoLearner(run.spec, run.settings)
    from chicken_agents.training.learners.value import ValueLearner

    return ValueLearner(run.spec, run.settings)


class Trainer:
    """A run as it was last saved. Making one writes nothing."""

    def __init__(self, run: Run, opponent: Agent | None = None, start: Weights | None = None) -> None:
        self.run, self.settings = run, run.settings
        self.history, arrays, notes = load_state(run)
        self.learner, self.league = new_learner(run), League(run.spec, run.settings, run.path, opponent)
        if arrays:
            with refusing_damage(run.path / STATE):
                self.league.win_rates = {name: float(rate) for name, rate in notes["league"].items()}
                self.learner.load_state(arrays, notes["learner"], self.league.find)
        elif start := start or start_weights(run.spec, run.settings):
            self.learner.start_from(start)
        for member in self.league.win_rates:
            self.league.find(member)  # a wrong name is refused before anything is written

    def lessons(self) -> Iterator[bool]:
        """Trains to the end. After each lesson, where the caller may stop and `save`, yields whether it has saved."""
        history, clock, saved_at = self.history, None, self.history.seconds
        if not history.checkpoints:
            self._checkpoint()
        while (done := history.done(self.settings)) < 1:
            self._learn(self.settings.learning_rate * (1 - done))
            now, minute = time.monotonic(), history.seconds // 60
            # A sitting's first lesson may have had to compile, so it counts as an average one.
            history.seconds += now - clock if clock else history.seconds / history.lessons
            if history.seconds // 60 > minute:
                gc.collect()  # saves and plots leave large cycles, which Python would let pile up for hours
            clock, marks = now, self.settings.checkpoints
            if is_due := int(history.done(self.settings) * marks) > int(done * marks):
                self._checkpoint()
            if is_due := is_due or history.seconds - saved_at > SAVE_EVERY:
                saved_at = history.seconds
                self.save()
            yield is_due
        if not history.final:
            self._finish()
            yield True

    def _learn(self, learning_rate: float) -> None:
        history = self.history
        lesson = self.learner.learn(history.lessons, learning_rate, self.league.draw(history.lessons))
        if not abs(lesson.loss) < 1e30:
            raise BadInput(f"Training diverged, with a loss of {lesson.loss}. Start again with a lower learning rate.")
        self.league.record(lesson.results)
        history.lessons, history.steps = history.lessons + 1, history.steps + lesson.steps
        history.losses = history.losses[0] + lesson.loss, history.losses[1] + 1

    def _weights(self) -> Weights:
        notes = {"algo": self.settings.algo, "seed": self.settings.seed, "steps": self.history.steps}
        return replace(self.learner.weights(), notes=notes)

    def _checkpoint(self) -> None:
        history, weights, name = self.history, self._weights(), checkpoint_name(self.history.steps)
        since = history.steps - (history.checkpoints[-1].steps if history.checkpoints else 0)
        games = self.settings.test_games or exams.games_earned(self.run, since)
        scores = exams.examine(self.run.spec, weights, games, exams.CHECKPOINT_SEED)
        weights.save(self.run.path / name)
        (total, count), history.losses = history.losses, (0.0, 0)
        history.checkpoints.append(Checkpoint(history.steps, history.seconds, total / count if count else None, scores))
        if history.steps:
            self.league.add_snapshot(name)

    def _finish(self) -> None:
        best = self.history.best()
        assert best
        games = self.settings.test_games or max(exams.games_earned(self.run, self.history.steps // 4), FINAL_GAMES)
        weights = Weights.load(self.run.path / checkpoint_name(best.steps))
        self.history.final = exams.examine(self.run.spec, weights, games, exams.FINAL_SEED)
        self.save()

    def save(self) -> None:
        self._weights().save(self.run.path / LATEST)
        self.learner.export(self.run.path)
        arrays, notes = self.learner.save_state()
        save_state(self.run, self.history, arrays, {"learner": notes, "league": self.league.win_rates})

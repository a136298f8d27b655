"""Training one run in this process, with a progress bar, until it is over or is told to stop."""

import time

from chicken_agents.core.progress import progress_bar
from chicken_agents.evaluation.matches.entrants import Entrant
from chicken_agents.training.curve import draw_curve
from chicken_agents.training.folder import locked
from chicken_agents.training.formatting import win_rates_note
from chicken_agents.training.outputs import publish
from chicken_agents.training.recovery import checked_log, tidy
from chicken_agents.training.run import Run
from chicken_agents.training.stopping import Callback, polite_stop
from chicken_agents.training.trainer import Event, Trainer

DRAW_EVERY = 60.0  # seconds


def train_one_seed(run: Run, opponent: Entrant | None, callback: Callback | None, show_progress: bool) -> None:
    """Starts or resumes a run whose folder has been created."""
    with locked(run.folder):
        checked_log(run)
        trainer, drawn_at = Trainer(run, opponent), time.monotonic()
        log = trainer.log
        tidy(run, log)
        with polite_stop(callback) as stop, progress_bar("Training", 1, show_progress) as update:
            update(log.done(run.settings), win_rates_note(log))
            for event in trainer.iterations():
                update(log.done(run.settings), win_rates_note(log))
                if event != Event.NOTHING:
                    publish(run, log)
                    if time.monotonic() - drawn_at > DRAW_EVERY:
                        draw_curve(run, [log])
                        drawn_at = time.monotonic()
                if event == Event.CHECKPOINT:
                    stop.at_checkpoint(run)
                if stop.is_asked:
                    trainer.save()
                    break
            publish(run, log)
            draw_curve(run, [log])

"""The files of a run that follow from its history: the best weights, the metrics, and the results."""

import json
import time
from dataclasses import asdict
from io import BytesIO
from typing import Any

from chicken_agents.core.checkpoints import BEST, checkpoint_name, checkpoints_of
from chicken_agents.training.folder import Run
from chicken_agents.training.history import Checkpoint, History
from chicken_envs.files import write_whole


def tidy(run: Run, history: History) -> None:
    """Removes what a killed trainer wrote after its latest state: drafts, and a checkpoint that will be made again."""
    known = {run.path / checkpoint_name(each.steps) for each in history.checkpoints}
    for path in {*checkpoints_of(run.path), *run.path.rglob(".*.tmp")} - known:
        path.unlink()


def publish(run: Run, history: History) -> None:
    if (best := history.best()) and (source := run.path / checkpoint_name(best.steps)).exists():
        write_whole(run.path / BEST, source.read_bytes())
    if history.checkpoints:
        write_whole(run.path / "metrics.csv", _csv([_row(each) for each in history.checkpoints]))
    for each in history.checkpoints:  # a file each, so that none is ever half written or has to be taken back
        if not (path := run.path / "tensorboard" / f"events.out.tfevents.{each.steps:016}").exists():
            write_whole(path, _events(each))
    if history.final:
        write_whole(run.path / "results.json", json.dumps(results(run, history), indent=2) + "\n")


def results(run: Run, history: History) -> dict[str, Any]:
    best = history.best()
    return {
        "game": run.spec.game,
        "seed": run.settings.seed,
        "finished": bool(history.final),
        "steps": history.steps,
        "seconds": round(history.seconds, 1),
        "best_steps": best.steps if best else None,
        "against": {name: asdict(score) for name, score in history.final.items()},
    }


def _row(checkpoint: Checkpoint) -> dict[str, Any]:
    row = {"steps": checkpoint.steps, "seconds": round(checkpoint.seconds, 1), "loss": checkpoint.loss}
    for name, score in checkpoint.scores.items():
        row |= {f"{name}_{part}": getattr(score, part) for part in ("win_rate", "low", "high", "games")}
    return row


def _csv(rows: list[dict[str, Any]]) -> str:
    def cell(value: float | None) -> str:
        return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)

    columns = list({name: None for row in rows for name in row})
    return "".join(",".join(line) + "\n" for line in [columns, *([cell(row.get(n)) for n in columns] for row in rows)])


def _events(checkpoint: Checkpoint) -> bytes:
    from tensorboard.compat.proto.event_pb2 import Event
    from tensorboard.summary.writer.record_writer import RecordWriter

    event, data = Event(wall_time=time.time(), step=checkpoint.steps), BytesIO()
    for name, score in checkpoint.scores.items():
        event.summary.value.add(tag=f"win_rate/{name}", simple_value=score.win_rate)
    if checkpoint.loss is not None:
        event.summary.value.add(tag="train/loss", simple_value=checkpoint.loss)
    for record in (Event(wall_time=event.wall_time, file_version="brain.Event:2"), event):
        RecordWriter(data).write(record.SerializeToString())
    return data.getvalue()

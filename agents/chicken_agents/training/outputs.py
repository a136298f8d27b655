"""The files of a run that follow from its log: the best weights, the metrics, and the results."""

import json
import time
from io import BytesIO
from typing import Any

from chicken_agents.core.checkpoints import BEST, checkpoint_name
from chicken_agents.training.folder import unless_open
from chicken_agents.training.log import Checkpoint, Log
from chicken_agents.training.run import Run, results_of
from chicken_envs.files import write_whole


def publish(run: Run, log: Log) -> None:
    files: dict[str, str | bytes] = {}
    for each in log.checkpoints:  # a file each, so that none is ever half written or has to be taken back
        if not (run.folder / (name := f"tensorboard/events.out.tfevents.{each.steps:016}")).exists():
            files[name] = _events(each)
    if (best := log.best(run.settings)) and (source := run.folder / checkpoint_name(best.steps)).exists():
        files[BEST] = source.read_bytes()
    if log.checkpoints:
        files["metrics.csv"] = _csv([each.row() for each in log.checkpoints])
    if log.final:
        files["results.json"] = json.dumps(results_of(run, log), indent=2) + "\n"
    for name, content in files.items():
        with unless_open(run.folder / name) as path:
            write_whole(path, content)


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
    if checkpoint.task:
        event.summary.value.add(tag="task/score", simple_value=checkpoint.task.score)
    for name, figure in ({"loss": checkpoint.loss, "choices": checkpoint.choices} | checkpoint.figures).items():
        if figure is not None:
            event.summary.value.add(tag=f"train/{name}", simple_value=figure)
    for record in (Event(wall_time=event.wall_time, file_version="brain.Event:2"), event):
        RecordWriter(data).write(record.SerializeToString())
    return data.getvalue()

"""Where weights lie in a run's folder."""

from pathlib import Path

from chicken_envs import BadInput
from chicken_envs.files import AnyPath

ABOUT, BEST, LATEST = "run.json", "best.safetensors", "latest.safetensors"


def weights_of(path: AnyPath) -> Path:
    """The file that plays for `path`: a run's best weights, its latest if none are measured yet, or a file itself."""
    path = Path(path)
    if not path.is_dir():
        return path
    for name in (BEST, LATEST):
        if (path / name).is_file():
            return path / name
    if inner := sorted(path.glob(f"*/{BEST}")):
        raise BadInput(f"{path} holds several runs. Name one, such as {inner[0].parent}.")
    if (path / ABOUT).is_file():
        raise BadInput(f"The run {path} has saved no weights yet.")
    raise BadInput(f"{path} is not a run's folder: it has no {BEST}. Give a run's folder, or a weights file.")


def checkpoint_name(steps: int) -> str:
    return f"checkpoints/step-{steps:012}.safetensors"


def checkpoints_of(run_folder: AnyPath) -> list[Path]:
    """A run's checkpoints, earliest first."""
    return sorted(Path(run_folder).glob("checkpoints/step-*.safetensors"), key=lambda path: (len(path.name), path))

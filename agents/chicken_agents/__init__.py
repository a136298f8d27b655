"""Agents for the chicken environments, and the means to train and measure them."""

from importlib.util import find_spec as _find_spec

import lazy_loader as _lazy_loader

from chicken_agents import old_names  # noqa: F401

# The public names are listed in __init__.pyi. Each is imported on first use, so that playing needs none of the extras.
__getattr__, _, __all__ = _lazy_loader.attach_stub(__name__, __file__)

if not _find_spec("sb3_contrib"):  # or else `import *` and `help` would fail without the train extra
    __all__ = [name for name in __all__ if name not in ("FastMaskablePolicy", "sb3_vec_env")]


def __dir__() -> list[str]:
    return __all__

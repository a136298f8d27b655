"""Import paths and names from earlier releases, which users' programs and pickles still hold.

Nothing in this repository uses them. The agents' own are in `chicken_agents/old_names.py`, which this package may not
import.
"""

import sys
from types import ModuleType

from chicken_envs import compiled
from chicken_envs.compiled import intrinsics, rng

_luck = sys.modules["chicken_envs.compiled.luck"] = ModuleType("chicken_envs.compiled.luck")
vars(_luck).update({name: value for name, value in vars(rng).items() if not name.startswith("_")})
vars(_luck).update(branch=rng.fold_in, below=rng.randint)
vars(compiled).update(luck=_luck)
for _module in (compiled, intrinsics):
    vars(_module).update(either=intrinsics.select, few_turns=intrinsics.no_unroll)

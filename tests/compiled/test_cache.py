"""Compiled code is kept between processes, is never stale, and is not needed on disk."""

import inspect
import os
import runpy
import subprocess
import sys

import numba
import pytest

from chicken_envs import compiled

PLAY = """
import gymnasium, chicken_envs
for game, name in (("dice", "ChickenDice-v0"), ("chickenfoot", "Chickenfoot-v0")):
    env, games = chicken_envs.env(game, **options), chicken_envs.batch(game, 4, threads=2, **options)
    env.reset(seed=0)
    env.step(env.last()[0]["action_mask"].argmax())
    env.fork("player_0").reset(options={"record": env.record()})
    for agent in ("random", "novice", "heuristic"):
        games.step(chicken_envs.load_agent(agent, games).act(games.observations, games.masks, games.keys))
    envs = gymnasium.make_vec(name, 4, **options)
    envs.step(envs.reset(seed=0)[1]["action_mask"].argmax(axis=1))
"""

COUNTING = """
from numba.core import event
with event.install_recorder("numba:compile") as recorder:
    exec({script!r}, {names!r})
print(sorted({{entry.data["dispatcher"].py_func.__name__ for _, entry in recorder.buffer}}))
"""


def run(script, names, folder=None, **variables):
    """A new process's lines of output. The last lists the functions that it compiled."""
    command = [sys.executable, "-B", "-c", COUNTING.format(script=script, names=names)]
    result = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=os.environ | variables)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


def test_a_second_process_compiles_nothing_even_for_other_options():
    exec(PLAY, {"options": {}})
    assert run(PLAY, {"options": {"players": 3}}) == ["[]"]


@pytest.fixture
def package(tmp_path):
    """A kernel that calls a function in another file."""
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy" / "__init__.py").touch()
    header = "from chicken_envs.compiled import inner, jit\n"
    (tmp_path / "toy" / "callee.py").write_text(f"{header}@inner\ndef worth():\n    return 1\n")
    caller = f"{header}from toy.callee import worth\n@jit\ndef total():\n    return 10 * worth()\n"
    (tmp_path / "toy" / "caller.py").write_text(caller)
    return tmp_path / "toy"


CALL = "from toy.caller import total; print(total())"


def test_a_caller_is_compiled_again_when_a_callee_in_another_file_changes(package):
    assert run(CALL, {}, package.parent)[0] == "10"
    assert run(CALL, {}, package.parent) == ["10", "[]"]
    (package / "callee.py").write_text((package / "callee.py").read_text().replace("return 1", "return 2"))
    assert run(CALL, {}, package.parent)[0] == "20"


def test_a_callee_and_a_constant_reached_through_a_re_export_are_not_stale(package):
    (package / "numbers.py").write_text("TEN = 10\n")
    (package / "__init__.py").write_text("from toy.callee import worth\nfrom toy import numbers\n")
    caller = (package / "caller.py").read_text().replace("toy.callee import", "toy import numbers,")
    (package / "caller.py").write_text(caller.replace("10 *", "numbers.TEN *"))
    assert run(CALL, {}, package.parent)[0] == "10"
    (package / "callee.py").write_text((package / "callee.py").read_text().replace("return 1", "return 2"))
    assert run(CALL, {}, package.parent)[0] == "20"
    (package / "numbers.py").write_text("TEN = 100\n")
    assert run(CALL, {}, package.parent)[0] == "200"


def test_a_damaged_entry_is_compiled_again(package):
    run(CALL, {}, package.parent)
    [entry] = package.rglob("*.nbc")
    entry.write_bytes(entry.read_bytes()[:1024] + bytes(512) + entry.read_bytes()[1536:])
    value, compiled = run(CALL, {}, package.parent)
    assert (value, "total" in compiled) == ("10", True)


def test_kernels_run_where_no_folder_can_be_written_to(package):
    (package / "__pycache__").touch()  # no folder can be made under a file, even by root
    nowhere = str(package / "__pycache__" / "home")
    variables = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "CHICKEN_CACHE"), nowhere)
    value, compiled = run(CALL, {}, package.parent, **variables)
    assert value == "10"
    assert "total" in compiled


OTHER_NUMBA = """
import warnings
from numba.core import caching, cpu
del caching.Cache._load_overload, cpu.CPUTargetOptions
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("default")
    from toy.caller import total
print(total(), *{str(each.message) for each in caught})
"""


def test_kernels_run_on_a_numba_with_other_private_names(package):
    said = run(OTHER_NUMBA, {}, package.parent)[0]
    assert said.startswith("10 With numba") and "cannot keep its compiled code" in said
    assert not list(package.rglob("*.nbc"))


def test_with_compiling_turned_off_the_error_names_the_variable(monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    with pytest.raises(ImportError, match="NUMBA_DISABLE_JIT"):
        runpy.run_path(inspect.getfile(compiled.inner))


def test_a_kernel_is_not_inlined_because_an_inner_function_called_it_first():
    """Or else compiling takes time exponential in the depth of the calls."""
    callee = compiled.jit(lambda number: number + 1)
    middle = compiled.inner(lambda number: callee(number))
    callee._cache = numba.core.caching.NullCache()
    assert numba.njit(lambda number: middle(number))(1) == 2
    assert "alwaysinline" in middle.inspect_llvm(middle.signatures[0])
    assert "alwaysinline" not in callee.inspect_llvm(callee.signatures[0])

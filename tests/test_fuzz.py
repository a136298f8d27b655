"""Whatever our parsers are given, they return a result or raise a short, clear BadInput."""

import json
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chicken_envs
from chicken_agents.core.weights import Weights, save_tensors
from chicken_envs import BadInput, Record, Table, game_spec, load_agent, read_records
from chicken_envs.options import read_options
from playing import GAMES

pytestmark = pytest.mark.filterwarnings("ignore:.*is cut off")

SAMPLE = (Path(__file__).parent / "samples" / "records-v1.jsonl").read_bytes()
MARKS = "0156cC-,|=:.~/\\\"'[]{} \t\n\0\x1b\u00b2\u0663\u2013\ud800"
TEXTS = st.lists(st.sampled_from(MARKS), max_size=8).map("".join) | st.text("abcdefghijklmnopqrstuvwxyz_", max_size=8)
NUMBERS = st.sampled_from([0, 1, -1, 2, 8, 50, 2**31, 2**63, -(2**63), 10**30]) | st.floats()
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=4,
)


@contextmanager
def only_clear_errors():
    try:
        yield
    except BadInput as error:
        assert 10 < len(str(error)) < 1500
        assert str(error).isprintable()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


@st.composite
def with_one_part_changed(draw, value):
    """`value`, a tree of lists and dicts, with one branch replaced or taken out."""
    if not value or not isinstance(value, list | dict):
        return draw(VALUES)
    changed = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    match draw(st.sampled_from(["deeper", "deeper", "deeper", "replace", "remove"])):
        case "deeper":
            changed[key] = draw(with_one_part_changed(value[key]))
        case "replace":
            changed[key] = draw(VALUES)
        case "remove":
            del changed[key]
    return changed


@st.composite
def damaged(draw, data):
    """`data` with a few stretches overwritten, dropped or added."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        patch = draw(st.binary(max_size=4) | TEXTS.map(lambda text: text.encode(errors="surrogatepass")))
        data = data[:start] + patch + data[start + draw(st.sampled_from([0, 1, len(patch), 40, len(data)])) :]
    return data


@pytest.mark.parametrize("game", GAMES)
@given(st.sampled_from(["", "keep ", "play "]), TEXTS)
def test_moves(game, verb, rest):
    spec = game_spec(game)
    with only_clear_errors():
        assert 0 <= spec.parse_action(verb + rest) < spec.actions


@pytest.mark.parametrize("line", SAMPLE.splitlines()[:2], ids=GAMES)
@settings(max_examples=200)
@given(st.data())
def test_records_with_a_wrong_part(line, data):
    with only_clear_errors():
        record = Record.from_json(json.dumps(data.draw(with_one_part_changed(json.loads(line)))))
        assert Table.from_record(record).moves_made == len(record.moves)


@settings(max_examples=200)
@given(damaged(SAMPLE))
def test_damaged_record_files(path, content):
    path.write_bytes(content)
    with only_clear_errors():
        assert len(list(read_records(path))) <= 3


@given(damaged(b'players = 3\ntarget = 5_000 # short\nsteal = false\nsets = "triples"\n[more]\na.b = [1, {c = 2}]'))
def test_damaged_rule_files(path, content):
    path.write_bytes(content)
    with only_clear_errors():
        assert game_spec("dice", **read_options(chicken_envs.GAMES["dice"].OPTIONS, path=path)).players >= 2


@pytest.mark.parametrize("game", GAMES)
@given(st.data())
def test_rules_as_keywords_and_as_pairs(game, data):
    options = chicken_envs.GAMES[game].OPTIONS
    names = st.sampled_from([option.name for option in options]) | TEXTS
    rules = data.draw(st.dictionaries(names, VALUES, min_size=1, max_size=2))
    with only_clear_errors():
        assert game_spec(game, **rules).actions > 2
    with only_clear_errors():
        assert read_options(options, [f"{name}={value}" for name, value in rules.items()])


@settings(max_examples=200)
@given(st.sampled_from(["", "random", "novice:", "search:", "search:worlds=", "~", "no_such_module:"]), TEXTS)
def test_agent_names(path, start, rest):
    name = start + rest
    if start or ":" not in rest:  # a stray word before a colon could name a real module, which would be imported
        with only_clear_errors(), pytest.MonkeyPatch.context() as patch:
            patch.chdir(path.parent)
            assert load_agent(name, "chickenfoot").act


def policy(spec):
    shapes = [(spec.features, 4), (4, spec.actions)]
    return Weights(spec, "policy", [(np.ones(shape, np.float32), np.ones(shape[1], np.float32)) for shape in shapes])


def play_with(path):
    with only_clear_errors():
        table = Table(game_spec("dice"), 0)
        assert table.ask(load_agent(path, table.game_spec)) == 0


@pytest.fixture(scope="module")
def weights_file(path):
    policy(game_spec("dice")).save(path)
    assert load_agent(path, "dice").act
    return path.read_bytes()


def header_of(content):
    return content[: 8 + int.from_bytes(content[:8], "little")]


@settings(max_examples=150)
@given(st.data())
def test_weights_with_a_wrong_header(path, weights_file, data):
    header = json.loads(json.loads(header_of(weights_file)[8:])["__metadata__"]["chicken"])
    save_tensors(path, policy(game_spec("dice")).tensors(), data.draw(with_one_part_changed(header)))
    play_with(path)


@settings(max_examples=150)
@given(st.data())
def test_weights_with_a_wrong_table_of_tensors(path, weights_file, data):
    head = header_of(weights_file)
    table = json.dumps(data.draw(with_one_part_changed(json.loads(head[8:])))).encode()
    rebuilt = len(table).to_bytes(8, "little") + table
    path.write_bytes(data.draw(st.just(rebuilt) | damaged(head)) + weights_file[len(head) :])
    play_with(path)


@pytest.mark.parametrize(
    ("content", "read"),
    [
        pytest.param(b"[" * 10**6, lambda path: list(read_records(path)), id="deep record"),
        pytest.param(b'{"version": ' + b"9" * 10**6 + b"}", lambda path: list(read_records(path)), id="long number"),
        pytest.param(b"a" + b'."\\""' * 10**5 + b"=1", lambda path: read_options((), path=path), id="deep key"),
        pytest.param(b"\xff" * 7 + b"\x7f{}", Weights.load, id="endless header"),
    ],
)
def test_input_built_to_swell_is_refused_in_little_memory(path, content, read):
    path.write_bytes(content)
    tracemalloc.start()
    try:
        with pytest.raises(BadInput):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()

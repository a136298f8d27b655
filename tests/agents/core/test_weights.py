"""Weights files that are damaged, or that other programs wrote."""

import pickle
import zipfile

import pytest

from chicken_agents.core.weights import Weights
from chicken_envs import BadInput, load_agent
from judged import SMALL
from odd_agents import save_weights


def test_weights_whose_second_half_is_zeros_are_refused(tmp_path):
    load_agent(path := save_weights(SMALL, tmp_path / "policy.safetensors"), SMALL)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    with pytest.raises(BadInput, match=r"policy\.safetensors is damaged: its checksum"):
        load_agent(path, SMALL)


def test_weights_with_no_checksum_load(tmp_path):
    weights = Weights.load(path := save_weights(SMALL, tmp_path / "policy.safetensors"))
    data = path.read_bytes()
    assert b"crc32" in data
    path.write_bytes(data.replace(b"crc32", b"other"))
    assert (Weights.load(path).layers[0][0] == weights.layers[0][0]).all()


@pytest.mark.parametrize("name", ["model.pt", "model.zip"])
def test_a_file_of_torchs_points_to_a_factory(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("model/data.pkl", pickle.dumps({}))
    (tmp_path / "old.pt").write_bytes(pickle.dumps(0x1950A86A20F9469CFC6C, protocol=2))
    for path in tmp_path.iterdir():
        with pytest.raises(BadInput, match=r"saved by torch.*module:factory"):
            load_agent(path, SMALL)

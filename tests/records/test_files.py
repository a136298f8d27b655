import os
import stat

import pytest

from chicken_envs.files import atomic_write, write_whole

unix_only = pytest.mark.skipif(os.name != "posix", reason="needs Unix files")


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_whole(tmp_path / "file", "old")
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "file") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_missing_folders_are_made_and_a_long_name_fits(tmp_path):
    write_whole(path := tmp_path / "a" / "b" / ("c" * 250), "text")
    assert path.read_text() == "text"


@unix_only
def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    (tmp_path / "file").touch(0o600)
    (tmp_path / "link").symlink_to("file")
    write_whole(tmp_path / "link", "new")
    assert (tmp_path / "file").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "file").stat().st_mode) == 0o600


@unix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(tmp_path / "pipe", "text")
        assert reader.read() == b"text"

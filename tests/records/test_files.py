import itertools
import os
import stat
import time
from contextlib import nullcontext

import pytest

from chicken_envs.files import atomic_write, read_text, write_whole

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


@pytest.mark.parametrize(("refusals", "left"), [(3, "new"), (100, "old")])
def test_a_file_that_windows_holds_open_is_replaced_once_it_is_let_go(tmp_path, monkeypatch, refusals, left):
    write_whole(tmp_path / "file", "old")
    tries, really_replace = itertools.count(), os.replace

    def replace_as_windows(draft, path):
        if next(tries) < refusals:
            raise PermissionError(13, "Access is denied")
        really_replace(draft, path)

    monkeypatch.setattr(os, "replace", replace_as_windows)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    with nullcontext() if left == "new" else pytest.raises(PermissionError):
        write_whole(tmp_path / "file", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == [left]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["", "Zoë", "Øÿ", "€€€", "é", "Šárka", "CAFÉ\xa0! é"])
def test_a_short_file_with_accents_is_not_misread(tmp_path, encoding, name):
    for text in (f'a="{name}"', f"# coding: koi8-r {name}\n"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        assert read_text(tmp_path / "file") == text


def test_a_failed_write_names_the_file_and_not_its_draft(tmp_path):
    with pytest.raises(OSError, match=r"No space left on device: '.*report\.html'$"):  # noqa: SIM117
        with atomic_write(tmp_path / "report.html"):
            raise OSError(28, "No space left on device")

"""Adding games to a file beside other writers, after a kill, and on a full disk."""

import errno
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import filelock
import pytest

import paths
from chicken_envs import BadInput, RecordWriter, read_records, write_records

GAME = list(read_records(paths.SAMPLES / "records-v1.jsonl"))[2]
LINE = GAME.to_json()

unix_only = pytest.mark.skipif(os.name != "posix", reason="needs Unix signals and limits")

# It writes seven bytes at a time, so that it is nearly always in mid-line. After `stop` pieces, it waits to be killed.
SLOW_WRITER = """
import io, itertools, sys
from chicken_envs import RecordWriter, record_files
path, line, games, stop = sys.argv[1:]
pieces = itertools.count()

class Slow(io.FileIO):
    def write(self, data):
        if next(pieces) == int(stop):
            print("in mid-line", flush=True)
            input()
        return super().write(data[:7])

record_files.open = lambda path, mode, **more: Slow(path, "a+") if mode == "a+b" else open(path, mode, **more)
with RecordWriter(path) as writer:
    print("started", flush=True)
    for _ in range(int(games)):
        writer.write(line)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.jsonl"


def slow_writer(path, games, stop=-1):
    command = [sys.executable, "-c", SLOW_WRITER, path, LINE, str(games), str(stop)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "started\n"
    return process


def add(path, number):
    with RecordWriter(path) as writer:
        writer.write(replace(GAME, number=number))


def numbers(path):
    return [record.number for record in read_records(path, check=False)]


def test_two_processes_at_once_keep_every_game(path):
    with slow_writer(path, 300) as other:
        for number in range(1, 101):
            add(path, number)
    assert other.returncode == 0
    assert sorted(numbers(path)) == [GAME.number] * 300 + list(range(1, 101))
    assert list(path.parent.iterdir()) == [path]


@unix_only
def test_a_writer_killed_in_mid_line_loses_only_that_game(path):
    with RecordWriter(path) as writer, slow_writer(path, 5, stop=len(LINE) * 5 // 14) as other:
        assert other.stdout.readline() == "in mid-line\n"
        other.send_signal(signal.SIGKILL)
        with pytest.warns(UserWarning, match="was cut off"):
            writer.write(replace(GAME, number=7))
    assert numbers(path) == [GAME.number, GAME.number, 7]


def test_opening_a_writer_leaves_a_line_that_another_program_is_writing(path):
    with open(path, "a", encoding="utf-8") as other:
        print(LINE[:40], end="", file=other, flush=True)
        writer = RecordWriter(path)
        print(LINE[40:], file=other)
    writer.write(GAME)
    assert list(read_records(path)) == [GAME, GAME]


def test_a_writer_follows_a_file_that_was_replaced(path):
    with RecordWriter(path) as writer:
        write_records(path, [replace(GAME, number=1)])
        writer.write(replace(GAME, number=2))
    assert numbers(path) == [1, 2]


def test_writers_that_all_find_utf_16_keep_every_game(path):
    path.write_text(f"{replace(GAME, number=0).to_json()}\n{LINE[:40]}", "utf-16")
    with pytest.warns(UserWarning, match="was cut off"), ThreadPoolExecutor(8) as threads:
        list(threads.map(add, [path] * 8, range(1, 9)))
    assert sorted(numbers(path)) == list(range(9))


def test_a_long_last_line_is_kept_whole_or_removed_whole(path):
    long = replace(GAME, notes={"story": "x" * 100_000})
    path.write_text(f"{long.to_json()}\n{long.to_json()[:90_000]}\n\n")
    with pytest.warns(UserWarning, match="was cut off"):
        RecordWriter(path).write_all([long, long])
    RecordWriter(path).write(GAME)
    assert list(read_records(path)) == [long, long, long, GAME]


def test_a_file_system_without_locks_serves_a_lone_writer(path, monkeypatch):
    def no_locks(*_, **__):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(filelock, "lock_descriptor", no_locks)
    add(path, 1)
    assert numbers(path) == [1]


@unix_only
@pytest.mark.parametrize(
    ("write", "safe"),
    [(lambda path, games: RecordWriter(path).write_all(games), "before are safe"), (write_records, "as it was")],
)
def test_a_full_disk_names_the_file_and_spoils_no_earlier_game(path, write, safe):
    import resource

    add(path, 1)
    before, room = resource.getrlimit(resource.RLIMIT_FSIZE), 1 << 22  # more than pytest's own files need
    large = replace(GAME, notes={"story": "x" * room})
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        with pytest.raises(BadInput, match=f"Cannot write .*games.jsonl: File too large.*{safe}") as caught:
            write(path, [large])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert isinstance(caught.value, OSError) and caught.value.errno == errno.EFBIG
    assert json.loads(path.read_text())["number"] == 1


@unix_only
def test_games_go_through_a_pipe(path):
    os.mkfifo(path)
    with ThreadPoolExecutor(1) as threads:
        read = threads.submit(numbers, path)
        add(path, 3)
    assert read.result() == [3]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_closing_a_full_device_does_not_hide_which_file_it_was():
    with pytest.raises(BadInput, match="Cannot write /dev/full: No space left"):
        add("/dev/full", 1)

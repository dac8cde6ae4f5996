"""The command as a process: redirected and closed streams, signals, and lost workers."""

import os
import signal
import subprocess
import sys

import pytest

from cli_runner import run
from platforms import ON_WINDOWS, posix_only
from table_files import start_python

GAMECHEST = f'"{sys.executable}" -m gamechest'
WAITING_GAME = """
import os, time, gamechest as gc

class Waiting(gc.Rules):
    id = title = "waiting"
    start = lambda self: 0
    turn = lambda self, state: None if state else 0
    moves = lambda self, state: [1]
    winners = lambda self, state: [0]

    def after(self, state, move):
        print("at work", flush=True)
        time.sleep(60)

class Dying(Waiting):
    def after(self, state, move):
        os._exit(1)
"""


def shell(command, folder):
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)


@posix_only("/dev/stdout")
@pytest.mark.parametrize(
    "words", ["/dev/stdout >> log", "/dev/fd/3 3>> log", "/dev/stderr 2>> log", "link >> log"]
)
def test_a_picture_sent_to_a_stream_is_appended(tmp_path, words):
    (tmp_path / "log").write_text("Monday\n")
    (tmp_path / "link").symlink_to("/dev/stdout")
    shown = shell(f"{GAMECHEST} show --svg {words}", tmp_path).stdout
    log = (tmp_path / "log").read_text()
    assert log.startswith("Monday\n<svg")
    assert "Black (b) to move" in log.partition("</svg>")[2] + shown


@posix_only("shell that closes a stream")
@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("games >&-", 0),
        ("show nonsense >&-", 2),
        ("play rodeo --seats c,c >&- <&- 2>&-", 0),
        ("play tic-tac-toe >&-  < /dev/null", 0),
    ],
)
def test_closed_streams(tmp_path, words, status):
    result = shell(f"{GAMECHEST} {words}", tmp_path)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False)


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_a_command_that_is_ended_leaves_no_file(tmp_path, ending):
    (tmp_path / "slow.py").write_text(WAITING_GAME)
    (out := tmp_path / "out").mkdir()
    (out / "page.html").write_text("old")
    words = ["solve", f"{tmp_path}/slow.py:Waiting", "--html", out / "page.html"]
    with start_python("import gamechest.cli as cli; cli.main()", *words) as process:
        assert process.stdout.readline() == "at work\n"
        getattr(process, ending)()
        status = 1 if ON_WINDOWS else -(signal.SIGKILL if ending == "kill" else signal.SIGTERM)
        assert (process.communicate()[1], process.returncode) == ("", status)
    assert {path.name: path.read_text() for path in out.iterdir()} == {"page.html": "old"}


def test_sigterm_while_a_file_is_put_in_place_removes_the_draft(tmp_path):
    program = (
        "import os, signal, gamechest.cli as cli; "
        "os.fsync = lambda _: signal.raise_signal(signal.SIGTERM); cli.main()"
    )
    with start_python(program, "show", "--svg", tmp_path / "board.svg") as process:
        assert process.wait() == (3 if ON_WINDOWS else -signal.SIGTERM)
    assert os.listdir(tmp_path) == []


def test_a_lost_worker_process_is_one_line(tmp_path):
    (tmp_path / "slow.py").write_text(WAITING_GAME)
    result = shell(f"{GAMECHEST} simulate slow:Dying -n 64 --workers 2", tmp_path)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "a worker process was ended" in result.stderr


def test_a_worker_that_dask_gives_up_on_is_one_line(tmp_path):
    distributed = pytest.importorskip("distributed")

    class Fatal(distributed.WorkerPlugin):
        def transition(self, key, start, finish, **details):
            if finish == "executing":
                os._exit(1)

    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    scheduler = {"dashboard_address": "127.0.0.1:0", "allowed_failures": 0}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, scheduler_kwargs=scheduler, silence_logs=100, **local
    ) as cluster:
        with distributed.Client(cluster) as client:
            client.register_plugin(Fatal())
        words = ["--cache", tmp_path, "--scheduler", cluster.scheduler_address]
        status, _, err = run("tables", "build", 2, *words)
    assert status == 2
    assert "lower --memory" in err

"""Running the command in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from gamechest.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


def run(*words, typed=""):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", io.StringIO(typed)):
        status = main([str(word) for word in words])
    return Run(status, out.getvalue(), err.getvalue())


def output(*words, typed=""):
    result = run(*words, typed=typed)
    assert (result.status, result.err) == (0, "")
    return result.out


def json_output(*words):
    return json.loads(output(*words, "--json"))

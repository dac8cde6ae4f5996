"""Builds that are spread over an executor's workers."""

import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import gamechest as gc
from gamechest.cli import main
from table_files import digest, files_in


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one-process")
    gc.tables.build("checkers", 4, cache=folder)
    return digest(folder)


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as local:
        yield local


def test_threads(tmp_path, expected):
    with ThreadPoolExecutor(3) as executor:
        gc.tables.build("checkers", 4, executor=executor, cache=tmp_path)
    assert digest(tmp_path) == expected


def test_processes(tmp_path, expected):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        gc.tables.build("checkers", 4, executor=executor, cache=tmp_path)
    assert digest(tmp_path) == expected


def test_workers_that_do_not_share_the_folder_are_reported(tmp_path):
    class Elsewhere(Executor):
        def submit(self, function, /, *arguments):
            future = Future()
            future.set_result(None)
            return future

    with pytest.raises(gc.TableError, match="must share it"):
        gc.tables.build("checkers", 4, executor=Elsewhere(), cache=tmp_path)


def test_a_dask_cluster_that_loses_a_worker(cluster, tmp_path, expected):
    with cluster.get_client() as client:
        victim = min(client.run(os.getpid).values())
    files_at_kill = []

    def kill_part_way():
        while len(files_in(tmp_path)) < 15:
            time.sleep(0.001)
        os.kill(victim, signal.SIGKILL)
        files_at_kill.append(len(files_in(tmp_path)))

    killer = threading.Thread(target=kill_part_way, daemon=True)
    killer.start()
    command = ["tables", "build", "4", "--cache", str(tmp_path)]
    assert main([*command, "--scheduler", cluster.scheduler_address]) == 0
    killer.join()
    assert files_at_kill[0] < len(files_in(tmp_path))
    assert digest(tmp_path) == expected

"""Builds that are spread over an executor's workers."""

import multiprocessing
import os
import shutil
import threading
import time
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest

import gamechest as gc
from gamechest._core import tables
from gamechest.cli import main
from gamechest.tables import shared_folder, worker
from table_files import digest, files_in


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one-process")
    gc.tables.build("checkers", 4, cache=folder)
    return digest(folder)


def local_cluster(**options):
    return pytest.importorskip("distributed").LocalCluster(
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        **options,
    )


@pytest.fixture
def cluster():
    with local_cluster(n_workers=2) as local:
        yield local


def test_threads(tmp_path, expected):
    with ThreadPoolExecutor(3) as executor:
        gc.tables.build("checkers", 4, executor=executor, cache=tmp_path)
    assert digest(tmp_path) == expected


def test_processes(tmp_path, expected):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        gc.tables.build("checkers", 4, executor=executor, cache=tmp_path)
    assert digest(tmp_path) == expected


@pytest.mark.parametrize(
    "start",
    [
        lambda: ThreadPoolExecutor(3),
        lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    ],
    ids=["threads", "processes"],
)
def test_outcomes_are_the_same_too(start, tmp_path):
    with start() as executor:
        build_outcomes_as_one_process_does(executor, tmp_path)


def test_outcomes_on_a_dask_cluster(cluster, tmp_path):
    with cluster.get_client() as client:
        build_outcomes_as_one_process_does(client, tmp_path)


def build_outcomes_as_one_process_does(executor, folder):
    gc.tables.build("checkers", 4, executor=executor, cache=folder / "spread", distances=False)
    gc.tables.build("checkers", 4, cache=folder / "alone", distances=False)
    assert digest(folder / "spread") == digest(folder / "alone")


class OnAnotherMachine(ThreadPoolExecutor):
    """Workers for whom the cache's path leads to another folder."""

    def __init__(self, cache, theirs, before_each_task=lambda: None):
        super().__init__(1)
        self.cache, self.theirs, self.before_each_task = cache, theirs, before_each_task

    def submit(self, function, job, number):
        def run():
            self.before_each_task()
            marker = self.theirs / job.marker.relative_to(self.cache)
            resources = job.resources._replace(cache=self.theirs)
            return function(job._replace(marker=marker, resources=resources), number)

        return super().submit(run)


def test_workers_that_do_not_share_the_folder_are_reported_before_any_work(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    with OnAnotherMachine(ours, theirs) as executor, pytest.raises(gc.TableError, match="share it"):
        gc.tables.build("checkers", 4, executor=executor, cache=ours)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("looks_needed", [1, 3])
def test_files_that_are_slow_to_be_seen_are_waited_for(
    looks_needed, tmp_path, monkeypatch, expected
):
    """As on NFS, where a client goes on believing that a file it once looked for is absent."""
    ours, theirs, looks = tmp_path / "ours", tmp_path / "theirs", []

    def look_again(folder):
        if len(looks) + 1 >= looks_needed:
            shutil.copytree(theirs, ours, dirs_exist_ok=True)
        looks.append(folder)

    def see_the_marker():
        shutil.copytree(ours, theirs, dirs_exist_ok=True)

    monkeypatch.setattr(shared_folder, "look_again", look_again)
    with OnAnotherMachine(ours, theirs, see_the_marker) as executor:
        gc.tables.build("checkers", 4, executor=executor, cache=ours)
    assert len(looks) == looks_needed
    assert digest(ours) == expected


@pytest.mark.parametrize("comes_back", [True, False])
def test_a_worker_waits_for_another_workers_file(comes_back, tmp_path, monkeypatch):
    gc.tables.build("checkers", 2, cache=tmp_path)
    (needed,), hidden = files_in(tmp_path), tmp_path / "hidden"

    def hide_once():
        if len(files_in(tmp_path)) == 1 and needed.exists():
            needed.rename(hidden)

    monkeypatch.setattr(shared_folder, "look_again", lambda folder: hidden.rename(needed))
    monkeypatch.setattr(shared_folder, "PATIENCE_SECONDS", 600 if comes_back else 0)
    with OnAnotherMachine(tmp_path, tmp_path, hide_once) as executor:
        if comes_back:
            gc.tables.build("checkers", 3, executor=executor, cache=tmp_path)
            gc.tables.verify("checkers", 3, cache=tmp_path)
        else:
            with pytest.raises(gc.TableError, match=r"1\.0-1\.0\.gct has not been built"):
                gc.tables.build("checkers", 3, executor=executor, cache=tmp_path)


def test_the_threads_of_a_worker_share_its_memory(tmp_path, monkeypatch):
    least = gc.tables.estimate("checkers", 4, cache=tmp_path).memory
    build_slice, running, together, engines = tables.build_slice, {}, [], set()

    def watched(engine, metric, number):
        engines.add(engine)
        running[number] = tables.slice_memory(engine, metric, number)
        together.append(list(running.values()))
        try:
            return build_slice(engine, metric, number)
        finally:
            del running[number]

    monkeypatch.setattr(tables, "build_slice", watched)
    with ThreadPoolExecutor(8) as executor:
        gc.tables.build("checkers", 4, executor=executor, cache=tmp_path, memory=least)
    assert len(engines) == 1
    assert max(map(sum, together)) <= least


def test_an_idle_worker_gives_its_memory_back(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "IDLE_SECONDS", 0)
    resources = gc.Solver(cache=tmp_path).resources
    job = worker.Job(gc.load("checkers"), tables.Metric.DTW, resources, "token", None)
    with worker.kept.engine_for(job, 1 << 56 | 1 << 24) as engine:
        freed = threading.Event()
        weakref.finalize(engine, freed.set)
    del engine
    assert freed.wait(60)


def test_a_dask_worker_stays_below_the_level_at_which_it_would_pause(tmp_path, expected):
    with local_cluster(n_workers=1, memory_limit="1GiB") as local, local.get_client() as client:
        gc.tables.build("checkers", 4, executor=client, cache=tmp_path, memory="1 GB")
        memory = client.submit(lambda: worker.kept._memory).result()
    assert 0.3 * 2**30 < memory < 0.7 * 2**30
    assert digest(tmp_path) == expected


def test_a_dask_cluster_that_loses_a_worker(cluster, tmp_path, expected):
    with cluster.get_client() as client:
        victim = min(client.run(os.getpid).values())
    files_at_kill = []

    def kill_part_way():
        while len(files_in(tmp_path)) < 15:
            time.sleep(0.001)
        psutil.Process(victim).kill()
        files_at_kill.append(len(files_in(tmp_path)))

    killer = threading.Thread(target=kill_part_way, daemon=True)
    killer.start()
    command = ["tables", "build", "4", "--cache", str(tmp_path)]
    assert main([*command, "--scheduler", cluster.scheduler_address]) == 0
    killer.join()
    assert files_at_kill[0] < len(files_in(tmp_path))
    assert digest(tmp_path) == expected

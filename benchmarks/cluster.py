"""Results on a Dask cluster beside local ones, also when a worker is killed in mid-run.

The cluster is a real `dask scheduler` and two `dask worker` processes on loopback.
"""

import json
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import distributed
import numpy as np
from common import print_table

import milkit


@contextmanager
def local_cluster(folder):
    """Yield the scheduler's address, and the worker processes."""
    card = Path(folder) / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny"]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *shared, "--scheduler-file", card],
            cwd=folder,
            stderr=subprocess.DEVNULL,
        )
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=str(card), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(card.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@contextmanager
def killing_a_busy_worker(address, workers):
    """Kill a worker as soon as both have work. The block must outlast that."""
    finished = threading.Event()

    def watch():
        with distributed.Client(address, set_as_default=False) as client:
            while not finished.is_set():
                if sum(map(bool, client.processing().values())) == 2:
                    workers[0].kill()
                    return
                time.sleep(0.01)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
    workers[0].wait(timeout=10)


def jobs(path):
    """Return what each kind of job gives on a Dataset file, which stays on disk."""
    with milkit.use_memory("200KB"):
        data = milkit.read(path)
    emdd = milkit.create("emdd", random_state=0)
    many = milkit.create("emdd", initializer="spread:count=130", random_state=0)
    return {
        "starts of fit": lambda: many.fit(data).bag_scores(data),
        "folds of tune": lambda: milkit.tune(emdd, data).bag_scores(data),
        "folds of evaluate": lambda: milkit.evaluate(emdd, data, repeats=2).scores["auc"],
    }


def compare(folder):
    """Yield each job's name, and its results here and on the cluster."""
    path = Path(folder) / "data.h5"
    milkit.generate("planted", noise=1.5).save(path)
    work = jobs(path)
    local = {name: job() for name, job in work.items()}
    with local_cluster(folder) as (address, workers), milkit.use_cluster(address):
        for name, job in work.items():
            yield name, local[name], job()
        with killing_a_busy_worker(address, workers):
            survived = job()
        yield f"{name}, one worker killed", local[name], survived


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = ((name, np.array_equal(here, there)) for name, here, there in compare(scratch))
        print_table("Dask against local", ["Job", "Identical"], rows)

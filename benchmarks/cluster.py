"""Times `cv optimized` on a loopback cluster, with a worker killed midway, against a local run."""

import subprocess
import sys
import threading
from pathlib import Path

import psutil
from distributed import LocalCluster

from benchmarks.measure import measure

KILLED_AFTER_SECONDS = 30


def processor_time() -> float:
    times = psutil.cpu_times()
    return times.user + times.system


def time_cluster(scratch: Path) -> None:
    command = "-m", "harness", "cv", "optimized", "--workspace"
    subprocess.run([sys.executable, *command, scratch / "local"], check=True, capture_output=True)
    with LocalCluster(2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        threading.Timer(KILLED_AFTER_SECONDS, psutil.Process(cluster.workers[0].pid).kill).start()
        before, address = processor_time(), cluster.scheduler_address
        cost = measure(*command, scratch / "spread", "--scheduler", address, watch=False)
        share = cost.own_cpu / (processor_time() - before)
    results = {
        (scratch / name / "results/cv/predictions.csv").read_bytes() for name in ("local", "spread")
    }
    print(f"On a cluster: {cost.seconds:.0f} s, with {share:.1%} of the work on the client.")
    print("The predictions are", "those of a local run." if len(results) == 1 else "DIFFERENT.")

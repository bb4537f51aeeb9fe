"""Prints each command's time and peak memory, and how many times as fast as its peer it is."""

import argparse
import itertools
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import inputs
from benchmarks.cluster import time_cluster
from benchmarks.formats import time_formats
from benchmarks.measure import Cost, disk_megabytes, measure, median_cost
from benchmarks.suite import measure_few_labels, measure_suite
from harness.classifiers.config.catalogue import CLASSIFIERS
from harness.defaults import DEFAULT_CLASSIFIERS, FIXED_SETS
from harness.options import SOLVERS
from harness.svmlight.binaries import find_binaries

PEER, LARGE_PEERS = (Path(__file__).with_name(name) for name in ("peer.py", "large_peers.py"))
SAVED_MODELS = Path(__file__).with_name("saved_models.py")
# For each classifier and corpus: its peers, of which the faster counts, and each solver's goal.
LARGE_WORK = {
    ("unigrams", "IMDB"): (("unigrams", "fasttext"), ("1.5", "2")),
    ("unigrams", "short texts"): (("unigrams", "fasttext"), ("1.4", "2")),
    ("optimized", "IMDB"): (("bigrams",), ("0.8", "1.3")),
}


class Bench:
    def __init__(self, scratch: Path, repeats: int) -> None:
        self.scratch, self.repeats, self.workspace = scratch, repeats, scratch / "workspace"
        print(
            f"{'':44}{'seconds':>8}{'own CPU':>9}{'MiB':>7}{'peer':>8}{'MiB':>7}{'ratio':>7}  goal"
        )

    def peer(self, *arguments: object, script: Path = PEER) -> Cost:
        return median_cost(lambda watch: measure(script, *arguments, watch=watch), self.repeats)

    def cold(self, *arguments: object, once: bool = False) -> Cost:
        """Each time in a new workspace. The last one stays, for `warm`."""

        def run(watch: bool) -> Cost:
            shutil.rmtree(self.workspace, ignore_errors=True)
            return self._harness(arguments, watch)

        return median_cost(run, 1 if once else self.repeats)

    def warm(self, *arguments: object) -> Cost:
        return median_cost(partial(self._harness, arguments), self.repeats)

    def _harness(self, arguments: tuple[object, ...], watch: bool) -> Cost:
        return measure("-m", "harness", *arguments, "--workspace", self.workspace, watch=watch)


def show(work: str, ours: Cost, peer: Cost | None = None, goal: str = "") -> None:
    beside = " " * 22
    if peer:
        beside = f"{peer.seconds:8.2f}{peer.mebibytes:7.0f}{peer.seconds / ours.seconds:7.1f}"
    own = f"{ours.seconds:8.2f}{ours.own_cpu:9.2f}{ours.mebibytes:7.0f}"
    print(f"{work:44}{own}{beside}  {goal}", flush=True)


def on_polarity(bench: Bench) -> None:
    raw, tagged, tagger = inputs.polarity(bench.scratch)
    usual = bench.peer("five-sets", raw, tagger, find_binaries())
    show("five sets, raw text", bench.cold("train", *FIXED_SETS, "--corpus", raw), usual, "10")
    quickest = bench.peer("five-sets", tagged, "tagged", "liblinear")
    ours = bench.cold("train", *FIXED_SETS, "--corpus", tagged)
    show("five sets, word/TAG text", ours, quickest, "2.5, in no more memory")
    show("run-all", bench.cold("run-all", "--corpus", raw), usual, "7, under 1 GiB")
    show("run-all again", bench.warm("run-all"), usual, "10")
    show("report", bench.warm("report"), goal="under 1.5 s")
    show("train after editing a function", edited_function(bench), goal="under 3 s")
    show("cv optimized", bench.cold("cv", "optimized", "--corpus", raw, once=True), usual, "0.85")
    show("--help", measure("-m", "harness", "--help"))


def edited_function(bench: Bench) -> Cost:
    table = '[mine]\nfeatures = ["unigrams", "mine.py:ending"]'
    (bench.workspace / "experiments.toml").write_text(table)
    lengths = itertools.count(20)

    def run(watch: bool) -> Cost:
        function = f"def ending(review):\n    return review.words[-{next(lengths)}:]"
        (bench.workspace / "mine.py").write_text(function)
        return measure(
            "-m", "harness", "train", "mine", "--workspace", bench.workspace, watch=watch
        )

    return median_cost(run, bench.repeats)


def on_imdb(bench: Bench, source: str) -> None:
    corpus, model = inputs.imdb(bench.scratch, source), bench.scratch / "peer.pickle"
    ours = bench.cold("train", *FIXED_SETS, "--corpus", corpus, once=True)
    show("five sets, IMDB", ours, goal="own CPU under 9 times the raw text's, under 2 GiB")
    measure(PEER, "fit-unigrams", corpus / "train", model)
    first = min((corpus / "test/pos").iterdir())
    one = inputs.write(bench.scratch / "one", {first.name: first.read_bytes()})
    for work, folder in (("predict 25,000 reviews", corpus / "test"), ("predict one review", one)):
        ours = bench.warm("predict", folder, "--model", "unigrams")
        show(work, ours, bench.peer("predict", model, folder), "2")
    ours = bench.cold("run-all", "--corpus", corpus, once=True)
    show("run-all, IMDB", ours, goal="under 300 s and 4 GiB")


def on_large_tables(bench: Bench, source: str) -> None:
    tables = inputs.imdb_tables(inputs.imdb(bench.scratch, source))

    def train(name: str, corpus: str, solver: str = "svmlight") -> Cost:
        training, test = tables[corpus]
        data = "--corpus", training, "--test", test, "--split", "100/0/0"
        return bench.cold("train", name, *data, "--solver", solver)

    for (name, corpus), (peers, goals) in LARGE_WORK.items():
        theirs = {peer: bench.peer(peer, *tables[corpus], script=LARGE_PEERS) for peer in peers}
        for peer, cost in theirs.items():
            show(f"the peer {peer}, {corpus}", cost)
        for solver, goal in zip(SOLVERS, goals):
            ours = train(name, corpus, solver)
            show(f"{name}, {corpus}, {solver}", ours, min(theirs.values()), goal)
    tenth = train("unigrams", "a tenth of them")
    show("unigrams, a tenth of the short texts", tenth, goal="all of them within 12 times this")


def memory_and_disk(bench: Bench, source: str, has_million: bool) -> None:
    tables = inputs.sentence_tables(inputs.imdb(bench.scratch, source))
    work = [
        ("train optimized", "200,000 texts", "under 2 GB"),
        ("train optimized --solver builtin", "200,000 texts", "under 2 GB"),
        ("train characters", "200,000 texts", ""),
        ("train knn", "200,000 texts", ""),
        ("run-all", "20 classes", "under 400 MB of disk"),
        ("run-all --solver builtin", "20 classes", ""),
    ]
    if has_million:
        work = [(command, "1,000,000 texts", "") for command, *_ in work[:2]]
    for command, corpus, goal in work:
        ours = bench.cold(*command.split(), "--corpus", tables[corpus], once=True)
        disk = f"[{disk_megabytes(bench.workspace):,} MB of disk]"
        show(f"{command.replace('--solver ', '')}, {corpus}", ours, goal=f"{disk} {goal}")


def using_a_model(bench: Bench, source: str) -> None:
    training, test = inputs.imdb_tables(inputs.imdb(bench.scratch, source))["short texts"]
    few, one, *tables = inputs.tables_to_label(training, test)
    bench.cold("train", "optimized", "--corpus", few, once=True)
    model, pipeline = bench.workspace / "results/models/optimized.npz", few.with_suffix(".pickle")
    measure(SAVED_MODELS, "fit", few, pipeline)
    command = [sys.executable, SAVED_MODELS, "one-text", test, model, pipeline]
    ours, theirs = map(float, subprocess.check_output(command).split())
    print(f"one text: {ours:.2f} ms, and scikit-learn {theirs:.2f} ms; the goal is at most twice")
    peer = bench.peer("label", pipeline, one, script=SAVED_MODELS)
    show("predict, cold start", bench.warm("predict", one, "--model", model), peer, "0.7 s")
    peer, goal = measure(SAVED_MODELS, "label", pipeline, training), "under 600 MB"
    show(
        "load_model().predict, 200,000", measure(SAVED_MODELS, "label", model, training), peer, goal
    )
    for table in tables:
        for flags in ((), ("--explain", "--probabilities")):
            output = "--output", bench.scratch / f"labels{table.suffix}"
            ours = measure("-m", "harness", "predict", table, "--model", model, *output, *flags)
            show(f"predict {table.name}{', explained' * bool(flags)}", ours, goal=goal)


def the_rest(bench: Bench) -> None:
    bench.cold("run-all", once=True)
    for command in ("inspect unigrams", "inspect optimized", "bundle"):
        show(command, bench.warm(*command.split()))
    api = f"import harness; harness.run_all(workspace={str(bench.scratch / 'api')!r})"
    show("harness.run_all()", measure("-c", api))
    others = [
        f"train {name}"
        for name in CLASSIFIERS
        if name not in (*DEFAULT_CLASSIFIERS, "encoder", "svm")
    ]
    for command in ("features", "stats", "cv unigrams", "curve", "ablate optimized", *others):
        show(command, bench.cold(*command.split(), once=True))
    for shape, corpus in zip(("200,000 lines", "20 huge reviews"), inputs.reshaped(bench.scratch)):
        for command in ("features", "train unigrams", "run-all nb"):
            show(f"{command}, {shape}", bench.cold(*command.split(), "--corpus", corpus, once=True))
        show(f"predict, {shape}", bench.warm("predict", corpus))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "groups",
        nargs="*",
        default=["polarity"],
        help="polarity imdb large memory million predict suite few formats cluster rest",
    )
    parser.add_argument("--imdb", default="imdb", help="its archive, if not to be downloaded")
    parser.add_argument("--suite", type=Path, help="a folder of corpora, for suite and few")
    parser.add_argument("--classifier", default="optimized", help="the one to run on the suite")
    parser.add_argument("--repeats", type=int, default=3, help="the median of these counts")
    options = parser.parse_args()
    groups = {"polarity": on_polarity, "imdb": lambda b: on_imdb(b, options.imdb), "rest": the_rest}
    groups["large"] = lambda b: on_large_tables(b, options.imdb)
    groups["memory"] = lambda b: memory_and_disk(b, options.imdb, has_million=False)
    groups["million"] = lambda b: memory_and_disk(b, options.imdb, has_million=True)
    groups["predict"] = lambda b: using_a_model(b, options.imdb)
    groups["formats"] = lambda b: time_formats(inputs.reshaped(b.scratch)[0], b.repeats)
    groups["suite"] = lambda b: measure_suite(options.suite, options.classifier, b.workspace)
    groups["few"] = lambda b: measure_few_labels(options.suite, b.scratch)
    groups["cluster"] = lambda b: time_cluster(b.scratch)
    if {"suite", "few"} & set(options.groups) and not options.suite:
        parser.error("suite and few need --suite")
    if unknown := set(options.groups) - groups.keys():
        parser.error(f"there is no group {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.repeats)
        for group in options.groups:
            groups[group](bench)


if __name__ == "__main__":
    main()

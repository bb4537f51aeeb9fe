"""A workspace remembers its corpus, split and seed, and refuses to mix in others."""

import json
import logging
import shlex
from collections.abc import Iterable
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from harness.corpus.source import Corpus, Source, load_corpus, load_pooled
from harness.downloads.pins import CORPORA
from harness.errors import HarnessError
from harness.pipeline.options import Options
from harness.results import MAIN, Results
from harness.workspace import Workspace, read_json

_MEMORY = f"{MAIN}/workspace.json"

log = logging.getLogger(__name__)


def asked_for(options: Options) -> dict[str, Any]:
    """The options that choose the data, as far as they were given."""
    given: dict[str, Any] = dict(options)
    asked = {f.name: given[f.name] for f in fields(Source) if given.get(f.name) is not None}
    for name, value in asked.items():
        if name in ("corpus", "test") and (value not in CORPORA or Path(value).exists()):
            asked[name] = str(Path(value).expanduser().resolve())
        elif name != "seed":
            asked[name] = str(value)
    return asked


def recall(workspace: Workspace, options: Options, pooled_for: str = "") -> tuple[Source, Corpus]:
    """Read the corpus that is asked for or remembered, and say what was read."""
    asked, file = asked_for(options), workspace.root / _MEMORY
    kept = _remembered(file) if file.exists() else None
    source = Source(**asked) if kept is None else replace(kept, **asked)
    if kept and options.get("replace") and source.corpus != kept.corpus:
        source = Source(**asked)
    changed = [] if kept is None or options.get("replace") else _changed(workspace, kept, source)
    if kept and changed and not _is_same_data(workspace, source, changed):
        flags = " ".join(f"--{name.replace('_', '-')}" for name in changed)
        raise HarnessError(
            f"This workspace was run with other data ({_flags(kept) or '--corpus polarity'}), "
            f"which {flags} would change. Use a new folder with --workspace, "
            "or give --replace to discard its results."
        )
    corpus = load_pooled(source, pooled_for) if pooled_for else load_corpus(source)
    announce(source, corpus)
    workspace.stage(_MEMORY, json.dumps(asdict(source), indent=2) + "\n")
    return source, corpus


def announce(source: Source, corpus: Corpus) -> None:
    log.info("Read %s:", source.corpus)
    for split, sizes in corpus.summary["splits"].items():
        counts = [f"{sizes[key]:,} {word}" for key, word in _SIZES.items() if sizes[key]]
        log.info("  %s: %s", split, ", ".join(counts))
    for note in corpus.notes:
        log.log(logging.WARNING if "eft out" in note else logging.INFO, "  %s", note)


def command_line(command: Iterable[str], source: Source) -> str:
    return f"python -m harness {shlex.join(command)} {_flags(source)}".strip()


_SIZES = {"pos": "positive", "neg": "negative", "unlabelled": "unlabelled"}


def _flags(source: Source) -> str:
    usual = asdict(Source())
    given = {name: value for name, value in asdict(source).items() if value != usual[name]}
    return " ".join(f"--{n.replace('_', '-')} {shlex.quote(str(v))}" for n, v in given.items())


def _remembered(file: Path) -> Source:
    try:
        return Source(**read_json(file))
    except TypeError as error:
        raise HarnessError(f"{file} is damaged. Delete it and run again.") from error


def _changed(workspace: Workspace, kept: Source, source: Source) -> list[str]:
    changed = [name for name, value in asdict(source).items() if value != getattr(kept, name)]
    if (workspace.root / MAIN / "run.json").exists():
        return changed
    return [name for name in changed if name not in ("split", "test")]  # nothing used them yet


def _is_same_data(workspace: Workspace, source: Source, changed: list[str]) -> bool:
    """A corpus may have moved, an option may spell out a default, or a test split may be new."""
    splits = Results.read(workspace.root, MAIN).corpus.get("splits")
    if not splits or "seed" in changed:
        return False
    if changed == ["test"] and "test" not in splits:
        return True
    try:
        digests = load_corpus(source).digests
    except HarnessError:
        return False
    if "test" not in splits:
        digests = {split: digest for split, digest in digests.items() if split != "test"}
    return digests == {split: sizes["digest"] for split, sizes in splits.items()}

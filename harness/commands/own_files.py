"""The user's own files that go into a bundle: those that `--add` names, and classifiers' inputs."""

import logging
from collections.abc import Sequence
from pathlib import Path

from harness.classifier_id import ClassifierId
from harness.classifiers.config.definitions import EXPERIMENTS_FILE
from harness.commands.report import Current
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.results.redaction import ShortPaths
from harness.results.schema import Record
from harness.storage.archives import list_files
from harness.storage.hashing import PACKAGE
from harness.storage.workspace import MANIFEST, Workspace, read_json
from harness.svmlight.binaries import PROGRAMS

Contents = dict[str, bytes]  # by path in the zip

log = logging.getLogger(__name__)


class OwnFiles:
    """Collects the user's files. A corpus is packed only if `--add` names that very file."""

    def __init__(self, workspace: Workspace, current: Current, paths: ShortPaths) -> None:
        self._workspace, self._current, self._paths = workspace, current, paths
        corpora = (path for _, results in current for path in results.options.paths.values())
        self._corpora = {workspace.locate(path).resolve() for path in corpora}

    def added(self, added: Sequence[Path]) -> Contents:
        """The files and folders that `--add` names."""
        files = {}
        for path in added:
            shown = Path(self._paths.path(str(path)))
            if path.is_file():
                files[shown.as_posix()] = path.read_bytes()
            elif path.is_dir():
                names = self._names_to_pack(path)
                files |= {(shown / name).as_posix(): (path / name).read_bytes() for name in names}
            else:
                raise UsageError(f"--add {path}: there is no such file or folder.")
        return files

    def inputs(self) -> Contents:
        """Word lists, code, data files and experiments.toml, where the reports' commands look."""
        wanted = {}
        for results in (results for study, results in self._current if study.trains):
            for name, record in results.records.items():
                if record.table is not None:
                    wanted[EXPERIMENTS_FILE] = self._workspace.root / EXPERIMENTS_FILE
                wanted |= self._classifier_files(name, record)
        files = {}
        for typed, location in wanted.items():
            if location.is_dir():  # a pretrained model
                continue
            try:
                [file] = list_files(location).values()
            except HarnessError:
                log.warning("The bundle lacks %s, since that file is gone.", typed)
            else:
                files[Path(self._paths.path(typed)).as_posix()] = file.read()
        return files

    def _classifier_files(self, name: str, record: Record) -> dict[str, Path]:
        """Where each of a classifier's files is, by the path that its name or its table gives."""
        if record.is_outside:  # it may hold the corpus's texts, or the hidden test's labels
            log.warning("The report's command needs %s, which is packed only with --add.", name)
            return {}
        in_name = ClassifierId.parse(name).settings
        if not record.inputs and "words" in in_name:  # saved without its inputs
            return {in_name["words"]: self._workspace.locate(in_name["words"])}
        files = {}
        for relative in record.inputs:
            location = self._workspace.locate(relative)
            if relative in record.data_files and not self._is_shareable(relative):
                log.warning("%s reads %s, which is packed only with --add.", name, relative)
            elif not location.is_relative_to(PACKAGE):
                typed = [value for value in in_name.values() if Path(value).name == location.name]
                nearest = max(
                    typed, key=lambda value: location.match(value.lstrip("./~")), default=relative
                )
                files[nearest] = location
        return files

    def _is_shareable(self, relative: str) -> bool:
        """A function may read anything, such as a file of passwords, or the corpus itself."""
        path = Path(relative)
        is_hidden = any(part.startswith(".") for part in path.parts)
        return not (
            path.is_absolute() or is_hidden or self._is_corpus(self._workspace.locate(relative))
        )

    def _names_to_pack(self, folder: Path) -> list[str]:
        """A folder's files, without a corpus, SVMlight, hidden files and what the harness wrote."""
        paths = [Path(name) for name in sorted(list_files(folder))]
        generated = {
            manifest.parent.parent / name
            for manifest in (folder / path for path in paths if path.name == MANIFEST)
            for name in read_json(manifest)
        }
        environments = [path.parent for path in paths if path.name == "pyvenv.cfg"]
        kept: list[str] = []
        of_corpus: list[str] = []
        for path in paths:
            is_tooling = path.name in PROGRAMS or "__pycache__" in path.parts
            is_tooling |= any(path.is_relative_to(environment) for environment in environments)
            if is_tooling or path.name.startswith(".") or folder / path in generated:
                continue
            (of_corpus if self._is_corpus(folder / path) else kept).append(path.as_posix())
        if of_corpus:
            count = plural(len(of_corpus), "file")
            log.warning("Left out %s of the corpus: %s.", count, abbreviate(of_corpus, 3))
        return kept

    def _is_corpus(self, path: Path) -> bool:
        """Whether a file is a corpus, lies in one, or is the archive that one lies in."""
        path = path.resolve()
        return any(path.is_relative_to(c) or c.is_relative_to(path) for c in self._corpora)

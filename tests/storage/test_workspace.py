import shutil

import pytest

from harness import HarnessError
from harness.storage.workspace import Workspace
from tests.support import write_files


def publish(root, **files):
    with Workspace.open(root) as workspace:
        for name, text in files.items():
            workspace.stage(f"results/{name}.md", text)
        workspace.commit()


def visible(root):
    return {path.name: path.read_text() for path in (root / "results").glob("[!.]*")}


def test_nothing_shows_before_the_commit(tmp_path):
    publish(tmp_path, a="old")
    with Workspace.open(tmp_path) as workspace:
        workspace.stage("results/a.md", "new")
    assert visible(tmp_path) == {"a.md": "old"}


@pytest.mark.parametrize("moves", [0, 1, 2])
def test_a_commit_that_is_cut_short_is_finished_by_the_next_command(tmp_path, monkeypatch, moves):
    publish(tmp_path, a="old", b="old")
    allowed, move = iter(range(moves)), shutil.move

    def move_until_stopped(*paths):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        move(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "move", move_until_stopped)
        publish(tmp_path, a="new", b="new")
    with Workspace.open(tmp_path) as workspace:
        assert visible(tmp_path) == {"a.md": "new", "b.md": "new"}
        assert workspace.is_intact("results/b.md")


def test_edits_are_set_aside_and_other_peoples_files_are_left(tmp_path):
    publish(tmp_path, a="old")
    for edit in ("first edit", "second edit"):
        write_files(tmp_path, {"results/a.md": edit, "results/b.md": "mine"})
        publish(tmp_path, a="new")
    with pytest.raises(HarnessError, match="did not write it"):
        publish(tmp_path, b="new")
    kept = {"a.edited-1.md": "first edit", "a.edited-2.md": "second edit"}
    assert visible(tmp_path) == {"a.md": "new", "b.md": "mine"} | kept


@pytest.mark.parametrize("text", ["old", "new"])
def test_a_discarded_file_can_be_staged_again(tmp_path, text):
    publish(tmp_path, a="old", b="old")
    with Workspace.open(tmp_path) as workspace:
        for path in workspace.written("results"):
            workspace.discard(path)
        workspace.stage("results/a.md", text)
        workspace.commit()
    assert visible(tmp_path) == {"a.md": text}

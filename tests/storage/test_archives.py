import io
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

from harness import HarnessError
from harness.storage.archives import list_files
from tests.support import write_files


def tar(path, files):
    with tarfile.open(path, "w:gz" if path.endswith("gz") else "w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return Path(path)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return Path(path)


KINDS = [(zipped, "a.zip"), (tar, "a.tar.gz")]


@pytest.mark.parametrize(("pack", "name"), KINDS)
def test_a_path_leads_into_an_archive(pack, name):
    archive = pack(name, {"x/y/a.txt": b"a", "z/b.txt": b"b"})
    assert {n: f.read() for n, f in list_files(archive / "x").items()} == {"y/a.txt": b"a"}
    assert list(list_files(archive / "z/b.txt")) == ["b.txt"]
    with pytest.raises(HarnessError, match="no file or folder"):
        list_files(archive / "q")


@pytest.mark.parametrize(("pack", "name"), KINDS)
def test_an_archive_writes_nowhere(pack, name, tmp_path, cli):
    escapes = {"../pos/a.txt": b"a a a a", "../neg/b.txt": b"b b b b", f"{tmp_path}/c.txt": b"c"}
    cli("features", "unigrams", "--corpus", pack(name, escapes), "--workspace", "w")
    assert sorted(os.listdir(tmp_path)) == [name, "w"]
    assert not (tmp_path.parent / "pos").exists()
    assert not list(tmp_path.rglob("[abc].txt"))


@pytest.mark.parametrize(("pack", "name"), KINDS)
def test_an_archive_that_expands_too_far_is_refused(pack, name):
    with pytest.raises(HarnessError, match="200 times"):
        list_files(pack(name, {"pos/a.txt": bytes(70 * 2**20)}))


@pytest.mark.parametrize(("pack", "name"), [*KINDS, (tar, "a.tar")])
@pytest.mark.parametrize("share", [0.3, 0.5, 0.8])
def test_an_archive_that_is_cut_short_is_refused(pack, name, share):
    archive = pack(name, {f"{n}.txt": os.urandom(512) for n in range(100)})
    data = archive.read_bytes()
    archive.write_bytes(data[: int(share * len(data)) // 1024 * 1024])
    with pytest.raises(HarnessError, match="cannot be read as an archive"):
        list_files(archive)


def test_a_link_back_to_a_parent_folder_is_followed_once(tmp_path):
    write_files(tmp_path, {"pos/a.txt": "a"})
    (tmp_path / "pos" / "loop").symlink_to(tmp_path)
    assert list(list_files(tmp_path)) == ["pos/a.txt"]

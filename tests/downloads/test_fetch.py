import io
import os
import ssl
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme

from harness import HarnessError
from harness.downloads import transfer
from harness.downloads.fetch import fetch, files_digest
from harness.downloads.pins import Pin
from tests.support import write_files

FILES = {"a.txt": b"one", "b.txt": b"two"}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(f"toy/{name}", data)
    return buffer.getvalue()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves `server.body`, and has a pin for it. No other route is open."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests += 1
            self.send_response(503 if served.requests <= served.busy_for else served.status)
            self.send_header("Content-Length", str(len(served.body)))
            self.end_headers()
            self.wfile.write(served.body[: served.cut])

        def log_message(self, *_):
            pass

    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "tools"))
    served = HTTPServer(("127.0.0.1", 0), Handler)
    served.body, served.status, served.cut, served.requests = zipped(FILES), 200, None, 0
    served.busy_for = 0
    monkeypatch.setattr(transfer, "_PAUSES", (0, 0))
    url = f"http://127.0.0.1:{served.server_port}/toy.zip"
    served.pin = Pin("toy", url, r"\w\.txt", files_digest(FILES), "corpora")
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    yield served
    served.shutdown()
    served.server_close()


def test_a_download_is_made_once(server):
    assert fetch(server.pin) == fetch(server.pin) == FILES
    assert server.requests == 1


@pytest.mark.parametrize(
    "fault", [{"cut": 60}, {"status": 404}, {"body": zipped({"a.txt": b"else"})}, {"body": b"<p>"}]
)
def test_a_broken_download_says_what_to_put_where_and_leaves_nothing(server, tmp_path, fault):
    whole = {name: getattr(server, name) for name in fault}
    vars(server).update(fault)
    with pytest.raises(HarnessError, match=f"save it as {tmp_path}/cache/toy.zip"):
        fetch(server.pin)
    assert not list((tmp_path / "cache").iterdir())
    vars(server).update(whole)
    assert fetch(server.pin) == FILES


@pytest.mark.parametrize(
    ("variable", "files"),
    [
        ("HARNESS_MIRROR", {"toy.zip": zipped(FILES | {"README": b"repacked"})}),
        ("HARNESS_CACHE", {"toy.zip": zipped(FILES)}),
        ("NLTK_DATA", {f"corpora/toy/{name}": data for name, data in FILES.items()}),
    ],
)
def test_local_copies_come_first(server, tmp_path, monkeypatch, variable, files):
    monkeypatch.setenv(variable, str(write_files(tmp_path / "local", files)))
    assert fetch(server.pin) == FILES
    assert server.requests == 0


def test_a_changed_local_copy_is_passed_over(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_MIRROR", str(write_files(tmp_path, {"toy/a.txt": "else"})))
    assert fetch(server.pin) == FILES


def test_a_damaged_cache_is_filled_again(server, tmp_path):
    fetch(server.pin)
    [entry] = (tmp_path / "cache" / "downloads").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"onetwo", b"oneTWO"))
    assert fetch(server.pin) == FILES


def test_conda_is_the_last_route_and_is_checked_too(server, tmp_path):
    server.status = 404
    script = 'd="$6/lib/nltk_data/corpora/toy"; /bin/mkdir -p "$d"; cd "$d"\n'
    script += "printf one >a.txt; printf two >b.txt"
    write_files(tmp_path, {"tools/mamba": f"#!/bin/sh\n{script}\n"})
    os.chmod(tmp_path / "tools/mamba", 0o755)
    assert fetch(server.pin) == FILES
    with pytest.raises(HarnessError, match="conda-forge: its content is not the pinned"):
        fetch(replace(server.pin, digest="0" * 64))


def test_a_busy_server_is_tried_again(server):
    server.busy_for = 2
    assert fetch(server.pin) == FILES


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [
        ({"status": 404}, "answered 404 Not Found", 1),
        ({"status": 500}, "answered 500", 3),
        ({"cut": 60}, "connection failed .*IncompleteRead", 3),
    ],
)
def test_a_failure_names_its_cause(server, fault, cause, tries):
    vars(server).update(fault)
    with pytest.raises(HarnessError, match=cause):
        fetch(server.pin)
    assert server.requests == tries


def test_so_does_a_proxy_that_refuses(server, monkeypatch):
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{server.server_port}")
    with pytest.raises(HarnessError, match=r"the proxy failed .*501"):
        fetch(replace(server.pin, url=server.pin.url.replace("http:", "https:")))


def test_and_a_certificate_that_nobody_vouches_for(server):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    accept = server.get_request

    def accept_securely():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    server.get_request = accept_securely
    with pytest.raises(HarnessError, match="certificate verify failed"):
        fetch(replace(server.pin, url=server.pin.url.replace("http:", "https:")))

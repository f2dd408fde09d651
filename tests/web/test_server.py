import signal
import socket
import statistics

import pytest

from support import run_cli, write_jsonl
from web.running import problem, running, texts


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_quietly_even_while_it_warms(example_library, stop):
    with running(example_library.path) as server:
        server.process.send_signal(stop)
        assert (server.process.wait(20), server.process.stderr.read()) == (0, "")


def test_a_busy_port_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_cli("serve", "--port", port, library=tmp_path, timeout=30)
    assert result.returncode == 1
    assert result.stderr.startswith(f"Error: Cannot listen on 127.0.0.1, port {port}")


def test_a_bad_host_is_explained(tmp_path):
    result = run_cli("serve", "--host", "a..b", library=tmp_path, timeout=30)
    assert result.returncode == 2
    assert "is not an address" in result.stderr


def test_it_serves_before_there_is_a_library_and_sees_each_commit(tmp_path):
    folder = tmp_path / "library"
    with running(folder) as server:
        assert server.http.get("/health").json() == {"status": "ok"}
        for path in ("/", "/items", "/classify"):
            assert "loregraph build PATH" in texts(server.page(path), "main code")
        detail = problem(server.http.post("/api/classify", json={"text": "tides"}), 404)
        assert "loregraph build" in detail
        assert str(tmp_path) not in detail
        assert not folder.exists()

        for title in ("Tides", "Currents"):
            source = write_jsonl(tmp_path / "sea.jsonl", [{"id": "1", "title": title}])
            assert run_cli("add", source, library=folder).returncode == 0
            assert texts(server.page("/items"), ".items a") == [title]
            assert title in server.http.get("/sparql", params={"query": "SELECT * { ?i schema:name ?n }"}).text
        assert "no subjects yet" in server.page("/").text()
        assert "loregraph build" in problem(server.http.post("/api/classify", json={"text": "tides"}), 400)


def test_a_damaged_library_is_reported_only_in_the_log(example_copy):
    for file in example_copy.path.iterdir():
        if file.is_file():
            file.write_bytes(b"damaged" * 1000)
    with running(example_copy.path) as server:
        assert server.http.get("/health").status_code == 200
        detail = problem(server.http.get("/sparql", params={"query": "ASK {}"}), 500)
        assert detail == "The server could not answer. Its log has the cause."
        server.process.terminate()
        assert "A request failed" in server.process.stderr.read()


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("LOCALHOST", 200), ("other.example", 400), ("localhost.example", 400)],
)
def test_only_loopback_names_are_answered(server, host, status):
    assert server.http.get("/health", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("path", ["/", "/health", "/nothing", "/static/style.css"])
def test_every_response_has_the_security_headers(server, path):
    headers = server.http.get(path).headers
    assert headers["content-security-policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def test_replies_do_not_wait_for_a_delayed_acknowledgement(server):
    assert statistics.median(server.http.get("/health").elapsed.total_seconds() for _ in range(21)) < 0.035

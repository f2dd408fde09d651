"""Starts `loregraph serve` as a user would."""

import os
import re
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
from selectolax.lexbor import LexborHTMLParser

from support import LOREGRAPH

PROBLEM = "application/problem+json"


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    http: httpx.Client

    def page(self, path, **parameters):
        response = self.http.get(path, params=parameters or None)
        assert response.status_code == 200, response.text
        return LexborHTMLParser(response.text)


@contextmanager
def running(folder, **variables):
    command = [LOREGRAPH, "serve", "--port", "0", "--library", folder]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("LOREGRAPH_")}
    with subprocess.Popen(command, env=inherited | variables, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            announced = process.stderr.readline()
            url = re.search(r"http://127\.0\.0\.1:\d+", announced)
            assert url, announced
            with httpx.Client(base_url=url[0], trust_env=False, timeout=30) as http:
                yield Server(process, url[0], http)
        finally:
            process.terminate()


def texts(page, selector):
    return [node.text().strip() for node in page.css(selector)]


def problem(response, status):
    """The detail of a problem that must have this status."""
    assert (response.status_code, response.headers["content-type"]) == (status, PROBLEM)
    assert response.json()["status"] == status
    return response.json()["detail"]

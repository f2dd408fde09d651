"""Runs the demo from an installed package, in an empty folder, and uses it."""

import json
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

import loregraph

assert Path(loregraph.__file__).is_relative_to(sys.prefix), "this is the checkout, not the installed package"
command = Path(sys.executable).with_name("loregraph")
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

with subprocess.Popen([command, "demo", "--port", "0"], stderr=subprocess.PIPE, text=True) as demo:
    try:
        address = next(found[0] for line in demo.stderr if (found := re.search(r"http://[\d.:]+", line)))
        assert "Astronomy" in fetch(address).read().decode()
        text = json.dumps({"text": "Magma cools into igneous rock."}).encode()
        request = urllib.request.Request(f"{address}/api/classify", text, {"Content-Type": "application/json"})
        assert json.load(fetch(request))["labels"][0]["path"][0]["label"] == "Geology"
    finally:
        demo.terminate()
assert "Biology" in subprocess.check_output([command, "query", "top-topics"], text=True)
assert "swrl:Imp" in subprocess.check_output([command, "export", "--format", "owl"], text=True)
print("The installed package works.")

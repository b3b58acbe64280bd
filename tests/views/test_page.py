"""The step-through page, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import write
from tests.views.test_views import awkward_file

# Drives the page in a frame as wide as a phone, and writes down what it shows after each action.
DRIVER = """<!DOCTYPE html><pre id="log"></pre>
<iframe width="360" height="700" src="x.html"></iframe>
<script>
document.querySelector("iframe").onload = ({ target: { contentDocument: page } }) => {
  const text = (selector) => [...page.querySelectorAll(selector)].map((e) => e.textContent);
  const log = %s.map((action) => {
    if (page.getElementById(action)) page.getElementById(action).click();
    else page.body.dispatchEvent(new KeyboardEvent("keydown", { key: action, bubbles: true }));
    return {
      position: text("#position")[0], row: text("dd"), names: text("dt"), size: text("#size")[0],
      added: text("#G .new"), gone: text("#G .gone"), drawn: text("svg .node.specific text")[0],
      narration: text("#narration")[0], message: text("#message")[0],
      overflows: page.documentElement.scrollWidth > 360,
      background: getComputedStyle(page.body).backgroundColor,
    };
  });
  document.getElementById("log").textContent = JSON.stringify(log);
};
</script>"""


def drive(actions, dark=False):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        assert not os.environ.get("CI"), "CI may not skip the browser test"
        pytest.skip("needs Chromium on the PATH")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --user-data-dir=profile"
    flags += (
        f" --allow-file-access-from-files --blink-settings=preferredColorScheme={int(not dark)}"
    )
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    address = Path(write("driver.html", DRIVER % json.dumps(actions))).resolve().as_uri()
    dom = subprocess.run(
        [browser, *flags.split(), "--dump-dom", address],
        capture_output=True,
        text=True,
        timeout=120,
    )
    return json.loads(html.unescape(re.search(r'<pre id="log">(.*?)</pre>', dom.stdout, re.S)[1]))


def test_stepping(vspace):
    vspace("draw -t figure.arff -o x.html")
    log = drive(["back", "next", "ArrowRight", "End", "next", "ArrowLeft", "back", "Home"])
    assert [view["position"] for view in log] == [
        f"Step {n} of 4" for n in (0, 1, 2, 4, 4, 3, 2, 0)
    ]
    assert [view["size"] for view in log[:4]] == ["65", "8", "6", "1"]
    second = log[2]
    assert (second["row"], second["drawn"]) == (["small", "red", "square"], "[big,red,circle]")
    assert (second["added"], second["gone"]) == (["[big,?,?]", "[?,?,circle]"], ["[?,?,?]"])
    assert "6 minimal specializations" in second["narration"] and "converged" in log[3]["message"]
    assert not any(view["overflows"] for view in log)
    assert not re.search(r"(src|href)=|url\(", Path("x.html").read_text())


def test_values_stay_text_in_the_dark(vspace):
    vspace("draw -o x.html -t", awkward_file())
    (view,) = drive(["next"], dark=True)
    assert (view["names"], view["row"]) == (["<b>", "a&b"], ["</script>", "a&b"])
    assert max(map(int, re.findall(r"\d+", view["background"]))) < 64

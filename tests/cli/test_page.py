"""The HTML report, in a real browser."""

import html
import json
import re
import shutil
import subprocess

import pyarrow as pa
import pyarrow.parquet
import pytest

import d3dfootprint as fp
from workloads import game

CHROMIUM = shutil.which("chromium")
TRAP = "<img src=x onerror=\"document.title='run'\"><b>x&amp;</script><!--"

# Uses the page as a person would, and leaves what it sees in the title.
PROBE = """<script>addEventListener("load", () => setTimeout(() => {
  const texts = (root, selector) => [...root.querySelectorAll(selector)].map((e) => e.textContent);
  const sections = [...document.querySelectorAll("section")];
  const table = sections.find((section) => texts(section, "h2") == "Resources");
  const seen = {title: document.title, images: document.images.length};
  seen.largest = texts(table, "td")[0];
  seen.count = texts(table, "nav span")[0];
  table.querySelector("th").click();
  table.querySelector("th").click();
  seen.lastByName = texts(table, "td")[0];
  table.querySelector("input").value = "T99999";
  table.querySelector("input").oninput();
  seen.filtered = texts(table, "nav span")[0];
  seen.labels = texts(document, "#treemap text").join(" ");
  const heights = [...document.querySelectorAll("#treemap text")].map(
    (label) => label.getBoundingClientRect().height);
  seen.smallestLabelPixels = Math.min(...heights.filter((height) => height > 0));
  const colours = [...document.querySelectorAll("#treemap path")].map((box) => box.style.fill);
  seen.colourCount = new Set(colours).size;
  const search = document.getElementById("map-search");
  search.value = "zone4/ t9999";
  search.oninput();
  seen.found = texts(document, "#map-total")[0];
  seen.foundLabels = texts(document, "#treemap text").join(" ");
  seen.bars = document.querySelectorAll("#waste-chart .point").length;
  seen.requests = performance.getEntriesByType("resource").filter(
    (entry) => !entry.name.startsWith("data:")).length;
  document.title = JSON.stringify(seen);
}, 2000));</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
def test_a_page_of_100_000_resources(cli, tmp_path):
    descs = game(100_000)
    descs[0] = descs[descs["dimension"] == 1][0]
    descs["width"][0] = 2**39
    names = [TRAP.replace("/", "")] + [
        f"zone{n % 7}/set{n % 900}/t{n}" for n in range(1, len(descs))
    ]
    names[1] = f"{TRAP}/a"
    columns = {"name": names} | {name: descs[name] for name in descs.dtype.names}
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "t.parquet")
    page = tmp_path / "report.html"
    assert cli("report", tmp_path / "t.parquet", "--html", page)[0] == 0
    with page.open("a", encoding="utf-8") as file:
        file.write(PROBE)

    options = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    options += ["--virtual-time-budget=20000", f"--user-data-dir={tmp_path / 'profile'}"]
    browser = subprocess.run([CHROMIUM, *options, page.as_uri()], capture_output=True, timeout=300)
    title = re.search("<title>(.*?)</title>", browser.stdout.decode())[1]
    seen = json.loads(html.unescape(title))

    assert seen["title"].startswith("Memory of")
    assert (seen["images"], seen["requests"]) == (0, 0)
    assert (seen["largest"], seen["count"]) == (names[0], "1 to 25 of 100000")
    assert seen["lastByName"].startswith("zone6/set899/")
    assert seen["filtered"] == "1 to 1 of 1"
    assert names[0] in seen["labels"]
    assert seen["smallestLabelPixels"] >= 11
    assert "zone3" in seen["labels"]
    assert seen["colourCount"] > 8
    assert seen["found"].startswith("2 shown")
    assert ("t99999" in seen["foundLabels"], "zone3" in seen["foundLabels"]) == (True, False)
    assert seen["bars"] == 24


def test_a_list_that_is_cut_says_so():
    page = fp.report(fp.texture2d([30] * 25, 30, "BC1_UNORM")).to_html()
    assert r"row 10\nand 15 more" in page

"""The HTML report, in a real browser."""

import html
import json
import re
import shutil
import subprocess

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest

import d3dfootprint as fp
from d3dfootprint.content.files.globs import Globs
from d3dfootprint.content.words import bytes_text
from workloads import game

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")

TRAP = "<img src=x onerror=\"document.title='run'\"><b>x&amp;</script><!--"
WORDS = ["Rock", "Cliff", "Moss", "Brick", "Barrel", "Window", "Knight", "Dragon", "Lamp", "Tower"]

# What a test's steps use to work the page as a person would, and to read it.
TOOLS = """
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const texts = (selector, root) => all(selector, root).map((element) => element.textContent);
const table = (heading) => all("section").find((each) => texts("h2", each)[0] === heading);
const cells = (heading) => all("tbody tr", table(heading)).map((row) => texts("td", row));
const names = (heading) => cells(heading).map((row) => row[0]);
const label = (box) => texts(".label", box).join("");
const labels = () => all(".box").map(label);
const click = (start) => all(".box").find((box) => label(box).startsWith(start)).click();
const status = () => texts("#found")[0];
const press = (key) => document.activeElement.dispatchEvent(
  new KeyboardEvent("keydown", {key, bubbles: true}));
function type(text) {
  all("#search")[0].value = text;
  all("#search")[0].dispatchEvent(new Event("input"));
}
"""


@pytest.fixture
def browse(tmp_path):
    """Give a function that runs some JavaScript in a page, and returns what that returns."""

    def run(page, steps, width=1200, scheme="light"):
        probe = f"""<script>addEventListener("load", async () => {{
          {TOOLS}
          const seen = await (async () => {{ {steps} }})().catch((error) => error.stack);
          parent.postMessage(JSON.stringify(seen), "*");
        }});</script>"""
        (tmp_path / "page.html").write_text(page + probe, encoding="utf-8")
        # A frame can be as narrow as a phone, and passes its colour scheme on to its page.
        frame = tmp_path / "frame.html"
        frame.write_text(
            "<script>onmessage = (message) => document.title = message.data</script>"
            f'<iframe src="page.html" width={width} height=900 style="color-scheme: {scheme}">'
        )
        options = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
        options += ["--virtual-time-budget=20000", f"--user-data-dir={tmp_path / 'profile'}"]
        options += ["--allow-file-access-from-files"]
        done = subprocess.run(
            [CHROMIUM, *options, frame.as_uri()], capture_output=True, timeout=300
        )
        title = re.search("<title>(.*?)</title>", done.stdout.decode())[1]
        return json.loads(html.unescape(title))

    return run


def textures(names, sides=(256,), formats=("BC7_UNORM",), **more_columns):
    """Return a table of square textures, which take the sides and the formats in turn."""
    widths = [sides[row % len(sides)] for row in range(len(names))]
    columns = {
        "name": names,
        "width": widths,
        "height": widths,
        "format": [formats[row % len(formats)] for row in range(len(names))],
        "mip_levels": [1] * len(names),
    }
    return pa.table(columns | more_columns)


def project(count, layout):
    """Return the page of a project whose textures are "deep" in folders, "flat" or "numbered"."""
    names = []
    for number in range(count):
        first = WORDS[number % 10]
        second = WORDS[number // 10 % 10]
        name = f"T_{first}_{second}_{number}_BaseColor.dds"
        if layout == "deep":
            name = f"Content/Art/{first}/{second}/Set{number % 13}/{name}"
        elif layout == "numbered":
            name = f"texture{number}.dds"
        names.append(name)
    table = textures(names, (2048, 512, 1024, 256, 512, 1024, 128), ("BC7_UNORM", "RGBA8", "BC1"))
    return fp.report(table).to_html()


def test_a_page_of_100_000_resources(cli, browse, tmp_path):
    descs = game(100_000)
    descs[0] = descs[descs["dimension"] == 1][0]
    descs["width"][0] = 2**39
    names = [f"zone{n % 7}/set{n % 900}/t{n}" for n in range(len(descs))]
    names[0] = TRAP.replace("/", "")
    names[1] = f"{TRAP}/a"
    columns = {"name": names} | {name: descs[name] for name in descs.dtype.names}
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "t.parquet")
    page = tmp_path / "report.html"
    assert cli("report", tmp_path / "t.parquet", "--html", page)[0] == 0

    steps = """
      const seen = {largest: names("Resources")[0], labels: labels()};
      seen.range = texts("nav span", table("Resources"))[0];
      all("th", table("Resources"))[0].click();
      all("th", table("Resources"))[0].click();
      seen.lastByName = names("Resources")[0];
      type("T99999");
      seen.one = names("Resources");
      type("zone4/ t9999");
      seen.two = [names("Resources"), names("By folder").sort()];
      type("<img");
      seen.trapped = names("Resources").length;
      seen.requests = performance.getEntriesByType("resource").length;
      return {...seen, title: document.title, images: document.images.length};
    """
    seen = browse(page.read_text(encoding="utf-8"), steps)
    assert seen["title"].startswith("Memory of")
    assert (seen["images"], seen["requests"], seen["trapped"]) == (0, 0, 2)
    assert (seen["largest"], seen["range"]) == (names[0], "1 to 25 of 100,000")
    assert names[0] in seen["labels"]
    assert any(label.startswith("zone3/") for label in seen["labels"])
    assert seen["lastByName"].startswith("zone6/set899/")
    assert seen["one"] == ["zone4/set99/t99999"]
    assert seen["two"][0] == ["zone4/set99/t99999", "zone4/set92/t99992"]
    assert seen["two"][1] == ["zone4/set92", "zone4/set99"]


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1900, "light")])
@pytest.mark.parametrize(
    ("count", "layout"), [(50, "deep"), (10_000, "deep"), (10_000, "flat"), (10_000, "numbered")]
)
def test_every_box_is_named_whole_and_leads_to_a_file(count, layout, width, scheme, browse):
    steps = """
      const root = document.documentElement;
      const seen = {boxes: labels().length, cut: [], lines: [], counts: [], overflow: 0};
      seen.mapWidth = all("#treemap")[0].clientWidth;
      seen.background = getComputedStyle(document.body).backgroundColor;
      while (seen.counts.at(-1) !== 1 && seen.counts.length < 8) {
        for (const box of all(".box")) {
          const lines = all(".label", box);
          const isCut = lines.some((line) => line.scrollWidth > line.clientWidth);
          if (isCut || box.scrollHeight > box.clientHeight) seen.cut.push(box.title);
          seen.lines.push(...texts(".label", box));
        }
        seen.overflow = Math.max(seen.overflow, root.scrollWidth - root.clientWidth);
        seen.counts.push(parseInt(status().replace(",", "")));
        all(".box").at(-1).click();
      }
      return seen;
    """
    seen = browse(project(count, layout), steps, width, scheme)
    assert seen["boxes"] >= 8
    assert (seen["cut"], seen["overflow"]) == ([], 0)
    assert seen["mapWidth"] > 0.85 * width
    assert seen["background"] == {"dark": "rgb(20, 24, 28)", "light": "rgb(255, 255, 255)"}[scheme]
    known = {*WORDS, "T", "BaseColor", "dds", "Set", "texture", "KiB", "MiB", "GiB"}
    assert set(re.findall("[A-Za-z]+", " ".join(seen["lines"]))) <= known
    assert seen["counts"] == sorted(set(seen["counts"]), reverse=True)
    assert (seen["counts"][0], seen["counts"][-1]) == (count, 1)


def test_the_map_says_what_it_has_no_room_for(browse):
    page = fp.report(textures([f"t{number}" for number in range(1000)])).to_html()
    boxes, note = browse(page, 'return [labels().length, texts("#map-note")[0]];')
    rest = 1000 - boxes
    assert note.endswith(f": {rest} resources, {bytes_text(rest * 65536)} ({rest / 10}%).")


def test_resources_too_many_to_list_are_still_totalled(browse, monkeypatch):
    monkeypatch.setattr("d3dfootprint.content.reports.report.MAX_PAGE_ROWS", 2)
    page = fp.report(textures(["ui/a", "ui/b", "ui/c"])).to_html()
    status, folders = browse(page, 'return [status(), cells("By folder")];')
    assert status.endswith("leave out 1 smaller resource.")
    assert folders[0][:3] == ["ui", "192.0 KiB", "3"]


def test_a_glob_means_what_it_does_on_the_command_line(browse):
    names = ["ui/icons/ok.dds", "UI/Font.PNG", "gui/a.png", "x/ui", "a\\b\\c.dds", "my art/a b.png"]
    names += ["rock[1].png", "rock1.png", "rock-.png", "cafe\u0301/Stra\u00dfe.png", "a+b(c)/^$.x"]
    names += ["a" * 200, "\U0001f600.png"]
    globs = ["ui", "ui/", "./ui", "icons/ok.dds", "*.png", "ui/*", "u?", "*ui*", "ui/**/*.dds"]
    globs += ["a/b", "A\\B\\*", "my art/*", "rock[1].png", "rock[!1].*", "rock[0-9]*", "rock[9-0]*"]
    globs += ["rock[a-]*", "rock[*", "*[]]*", "CAF\u00c9", "strasse.*", "a+b(c)", "^$.?", "?.png"]
    globs += ["*a" * 20 + "*b", "*a*a", "*", "/ui*", "con*"]
    steps = f"""return {json.dumps(globs)}.map((glob) => {{
      type(glob);
      return names("Resources");
    }});"""
    seen = browse(fp.report(textures(names)).to_html(), steps)
    for glob, found in zip(globs, seen, strict=True):
        assert set(found) == set(filter(Globs([glob]).matches, names)), glob


def test_a_search_takes_sizes_and_words(browse):
    names = ["ui/small", "ui/medium", "world/large", "world/huge"]
    table = textures(names, (256, 1024, 2048, 4096), ("BC7_UNORM", "BC7_UNORM", "BC5_UNORM"))
    expected = {
        ">4MiB": "huge",
        ">= 4 mib": "huge large",
        "4MiB": "huge large",
        ">4MB": "huge large",
        "<1MiB": "small",
        ">64KiB <=4MiB": "large medium",
        "ui/* >0.5MiB": "medium",
        "2048x2048": "large",
        "48x2048": "",
        ">1024": "huge large",
        "1024": "medium",
        "bc5": "large",
        "wor UG": "huge",
    }
    steps = f"""return {json.dumps(list(expected))}.map((search) => {{
      type(search);
      return names("Resources").map((name) => name.split("/")[1]).join(" ");
    }});"""
    seen = browse(fp.report(table).to_html(), steps)
    assert dict(zip(expected, seen, strict=True)) == expected


def test_a_search_filters_every_table(browse, tmp_path):
    names = [f"{'ab'[row % 2]}/deep/t{row}" for row in range(60)] + ["a/bad", "b/bad"]
    table = textures(names, (30,), ("BC1_UNORM",) * 60 + ("BC9",) * 2, team=["red", "blue"] * 31)
    pyarrow.csv.write_csv(table, tmp_path / "t.csv")
    page = fp.report(tmp_path / "t.csv", depth=1, by="team").to_html()
    steps = """
      const headings = ["Invalid", "Unreadable", "By folder", "By format", "By team"];
      const read = () => Object.fromEntries(headings.map((each) => [each, cells(each)]));
      const before = read();
      type("b/*");
      return [before, read()];
    """
    before, after = browse(page, steps)
    assert before["Invalid"][0][-1].endswith("b/deep/t9\nand 50 more")
    assert after["Invalid"][0][-1].endswith("b/deep/t19\nand 20 more")
    assert sum(int(row[-1]) for row in before["Unreadable"]) == 2
    assert [row[0] for row in after["Unreadable"]] == ["b/bad"]
    assert after["By folder"] == [row for row in before["By folder"] if row[0] == "b"]
    assert after["By team"] == [row for row in before["By team"] if row[0] == "blue"]
    assert [row[:3] for row in after["By format"]] == [["BC1_UNORM", "1.9 MiB", "30"]]


def test_clicks_and_keys_lead_down_and_back(browse):
    names = ["ui/a", "ui/icons/b", "world/ui/c", "world/d"]
    page = fp.report(textures(names, formats=("BC7_UNORM", "BC5_UNORM"))).to_html()
    steps = """
      const seen = [];
      const look = () => seen.push(names("Resources").sort());
      click("ui/"); look();
      click("icons/b"); look();
      press("Escape"); press("Escape"); look();
      all("#formats button").find((each) => each.textContent.startsWith("BC7")).click(); look();
      history.back();
      await new Promise((resolve) => addEventListener("popstate", resolve));
      look();
      all("#show-all")[0].click(); look();
      all("td button", table("By folder")).find((each) => each.textContent === "world").click();
      look();
      press("/");
      return [seen, document.activeElement.id];
    """
    seen, focus = browse(page, steps)
    ui = ["ui/a", "ui/icons/b"]
    assert seen == [ui, ["ui/icons/b"], ui, ["ui/a"], ui, sorted(names), ["world/d", "world/ui/c"]]
    assert focus == "search"


@pytest.mark.parametrize(("measure", "size"), [("texels", "256 B"), ("min-heap", "4.0 KiB")])
def test_the_page_leads_with_what_is_budgeted(measure, size, browse):
    page = fp.report(textures(["a"], (16,)), measure=measure).to_html()
    steps = 'return [texts(".totals b")[0], texts(".box .detail")[0], cells("Resources")[0][1]];'
    assert browse(page, steps) == [size, size, size]


def test_a_page_with_nothing_counted_still_lists_the_faults(browse, tmp_path):
    pyarrow.csv.write_csv(textures(["a"], formats=("BC9",)), tmp_path / "t.csv")
    page = fp.report(tmp_path / "t.csv").to_html()
    assert browse(page, 'return [labels(), names("Unreadable")];') == [[], ["a"]]

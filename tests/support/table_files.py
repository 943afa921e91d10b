"""Small tables, and the steps that the tests of table files share."""

import json

import pandas as pd

import d3dfootprint as fp
from json_hints import load_as_advised
from outside import ROOT

TABLES = ROOT / "tests/files/faults/tables"

CLEAN = """\
name,width,height,format,mips,team
décor/café,1024,512,BC7_UNORM,0,007
ui/icon,64,64,R8G8B8A8_UNORM,1,ui
"""
NAMES = ["décor/café", "ui/icon"]
DESCS = fp.texture2d([1024, 64], [512, 64], [98, 28], mip_levels=[0, 1])
RECORDS = [
    dict(name=NAMES[0], width=1024, height=512, format="BC7_UNORM", mips=0, team="007"),
    dict(name=NAMES[1], width=64, height=64, format=28, mips=1, team="ui"),
]
BUFFER = {"dimension": "BUFFER", "width": 1 << 30}
FRAME = pd.DataFrame(RECORDS).astype({"format": str})
ROW = {"width": 64, "height": 64, "format": "R8", "mips": 1}
CSV = "name,width,height,format,mips,note\n"


def load_table(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return fp.load(tmp_path / name, **options)


def load_text(tmp_path, name, content, **options):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return load_as_advised(tmp_path / name, **options)[0]


def counts(catalog):
    return len(catalog), sum(problem.count for problem in catalog.problems)


def slices(descs):
    return descs["depth_or_array_size"].tolist()

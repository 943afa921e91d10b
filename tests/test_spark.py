"""Runs the Spark recipe of docs/dataframes.md on a local session."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys

import pytest

import d3dfootprint as fp
from outside import ROOT

LEVEL = ROOT / "examples/level.csv"
PROGRAM = """
import sys
from pyspark.sql import SparkSession, functions

builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", False)
spark = builder.getOrCreate()
frame = spark.read.csv(sys.argv[1], header=True, inferSchema=True).repartition(2)
frame = frame.withColumns({"Valid": functions.lit("yes"), "tile_count": functions.lit(-1)})
result = analyze_in_spark(frame).where("valid and input_Valid = 'yes' and input_tile_count = -1")
print(*result.selectExpr("count(*)", "sum(texel_bytes)", "sum(tile_count)").first())
spark.stop()
"""


@pytest.mark.skipif(not importlib.util.find_spec("pyspark"), reason="needs pyspark")
@pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
def test_the_spark_recipe(tmp_path):
    page = (ROOT / "docs/dataframes.md").read_text(encoding="utf-8")
    (recipe,) = re.findall(r"(?s)```python\n(.*?)```", page)
    # Spark runs in another process, so that its warnings and its JVM end with this test.
    settings = {
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
    }
    command = [sys.executable, "-c", recipe + PROGRAM, LEVEL]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | settings, text=True)

    summary = fp.analyze(fp.load(LEVEL))
    expected = [len(summary), summary["texel_bytes"].sum(), summary["tile_count"].sum()]
    assert output.split()[-3:] == [str(number) for number in expected]

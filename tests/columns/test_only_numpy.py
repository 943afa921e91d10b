"""Every calculation runs with no library but numpy. A call that needs pyarrow says so."""

import inspect
import subprocess
import sys
import textwrap

import d3dfootprint as fp
from d3dfootprint import d3d9

# The first lines of a program, after which only the standard library and ALLOWED can be imported.
BLOCK_IMPORTS = """
import sys

class Blocker:
    def find_spec(self, name, path=None, target=None):
        package = name.partition(".")[0]
        is_standard = package in sys.stdlib_module_names or package.startswith("_sysconfigdata")
        if not is_standard and package not in ALLOWED:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, Blocker())

import io
import numpy as np
import d3dfootprint as fp
from d3dfootprint import d3d9

def error_of(kind, function, *arguments, **options):
    try:
        function(*arguments, **options)
    except kind as error:
        return str(error)
    raise AssertionError(f"{function} raised no {kind}")

assert "pytest" in error_of(ImportError, __import__, "pytest")
"""

CALCULATIONS = r"""
one = fp.texture2d(256, 256, "dxt5")
table = {"Width": [64, "128"], "Height": 64, "Format": "BC7", "Mips": 0, "type": ["Cube", None]}
bad = table | {"Format": ["BC7_UNROM", "BC7"]}
calls = [
    fp.as_descs, fp.analyze, fp.allocation_info, fp.drop_mips, fp.tier1_heap_flags, fp.replace,
    fp.mip_chains, fp.tilings, fp.copyable_footprints, fp.staging_layout, fp.region_footprints,
    fp.analyze_columns, fp.region_tiles, lambda descs: fp.upload_requests(descs, 1 << 20),
]
for call in calls:
    call(table)
    assert "did you mean BC7_UNORM" in error_of(fp.InvalidDescriptorError, call, bad)
assert len(fp.validate(bad)) == len(fp.explain(bad)) == 1
assert "eligible" in fp.explain_alignment(one)
for descs in (fp.buffer(9), fp.texture1d(9, 28), fp.texture3d(9, 9, 9, 28)):
    assert fp.analyze(descs, device=fp.Device("11_0"))["valid"]
assert fp.get_include() != fp.get_library()
assert fp.format_info("BC1")["bits"] == 64
with fp.use_target(fp.available_targets()[-1]):
    assert fp.active_target() == "reference"

data = bytes(int(fp.mip_chains(one).sum("texel_bytes")))
staged = fp.pack(one, data)
assert bytes(fp.unpack(one, staged)) == data
assert len(fp.subresource_views(one, staged)) == 9
assert bytes(fp.unpack_tiles(one, fp.pack_tiles(one, data))) == data

# Results that are large enough for the free memory to be checked.
many = fp.texture2d(np.full(150_000, 1024), 1024, "BC7")
assert fp.copyable_footprints(many).rows.nbytes > 64 << 20
if sys.platform == "linux":
    huge = fp.texture2d(np.full(10**6, 16384), 16384, "BC1", array_size=2048)
    assert "of memory is free" in error_of(MemoryError, fp.copyable_footprints, huge)

texture = d3d9.resources("TEXTURE", "DXT1", 64, 64, pool="MANAGED")
assert d3d9.analyze_locks(texture, d3d9.locks())["pitch"] == 128
assert len(d3d9.validate_locks(texture, [{"level": 3}])) == 1
assert "level is 3" in d3d9.explain_locks(texture, [{"level": 3}])[0]
assert d3d9.to_d3d12(texture)["format"] == d3d9.conversions(texture)["format"] == 71
assert len(d3d9.replay(texture, d3d9.events(["lock", "release"])).explain()) == 1
assert d3d9.read_dump(io.BytesIO(b"1 IDirect3DDevice9::Present(this = 0x1) = D3D_OK\n"))["calls"]

assert "needs pyarrow" in error_of(ImportError, fp.mip_chains(one).to_arrow)
assert "to_table needs pyarrow" in error_of(ImportError, fp.to_table, one)
assert "analyze_arrow needs pyarrow" in error_of(ImportError, fp.analyze_arrow, table)
"""


def run_with_only(libraries, program):
    allowed = {"d3dfootprint", "numpy", *libraries}
    text = f"ALLOWED = {allowed!r}\n{BLOCK_IMPORTS}\n{textwrap.dedent(program)}"
    result = subprocess.run([sys.executable, "-c", text], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_every_calculation_runs_with_only_numpy():
    run_with_only([], CALCULATIONS)


def test_that_program_calls_every_calculation():
    for package, prefix in ((fp, "fp"), (d3d9, "d3d9")):
        for name in package.__all__:
            value = vars(package).get(name)  # the gate's names are not imported until they are used
            if inspect.isfunction(value):
                assert f"{prefix}.{name}" in CALCULATIONS


def test_pandas_needs_no_pyarrow():
    program = """
        import pandas as pd
        frame = pd.DataFrame({"width": [4, None], "height": 4, "format": "BC1", "mips": 1})
        for table in (frame, frame.convert_dtypes(), frame.astype("category")):
            assert fp.analyze(table, on_invalid="zero")["texel_bytes"].tolist() == [8, 0]
    """
    run_with_only(["pandas", "dateutil", "pytz", "six", "tzdata"], program)


def test_an_arrow_table_or_column_says_that_it_needs_pyarrow():
    program = """
        class Stream:
            def __arrow_c_stream__(self, requested_schema=None):
                raise AssertionError

        assert "needs pyarrow" in error_of(ImportError, fp.analyze, Stream())
        assert "needs pyarrow" in error_of(ImportError, fp.buffer, Stream())
    """
    run_with_only([], program)

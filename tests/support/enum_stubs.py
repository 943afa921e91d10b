"""Generates the two `enums.pyi` files. Run this after changing an enum or adding a rule.

The enums are made at import from the core's tables, so editors and type checkers need stubs.
"""

import enum
from pathlib import Path

import d3dfootprint as fp

SOURCES = Path(__file__).resolve().parents[2] / "python"
MODULES = [fp.enums, fp.d3d9.enums]


def stub_path(module):
    return SOURCES / f"{module.__name__.replace('.', '/')}.pyi"


def stub_text(module):
    lines = [
        "# Generated from the core's tables by tests/support/enum_stubs.py. Do not edit.",
        "",
        "from d3dfootprint._inputs.names import NamedEnum, NamedFlags",
    ]
    for name, each in vars(module).items():
        if isinstance(each, enum.EnumMeta) and each.__module__ == module.__name__:
            lines += ["", f"class {name}({each.__base__.__name__}):"]
            lines += [f"    {key} = {_literal(member)}" for key, member in each.__members__.items()]
    return "\n".join(lines) + "\n"


def _literal(member):
    """Flags, FourCC codes and HRESULTs are easier to read in hexadecimal."""
    is_hexadecimal = isinstance(member, enum.Flag) or member.value > 0xFFFF
    return f"0x{member.value:X}" if is_hexadecimal else str(member.value)


if __name__ == "__main__":
    for module in MODULES:
        stub_path(module).write_text(stub_text(module), encoding="utf-8", newline="\n")

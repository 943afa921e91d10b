"""Prints each requirement in pyproject.toml, pinned to the oldest version that it allows."""

from pathlib import Path

import tomllib

settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
for requirement in settings["build-system"]["requires"] + settings["project"]["dependencies"]:
    name, oldest = requirement.partition(";")[0].split(">=")
    print(f"{name}=={oldest}")

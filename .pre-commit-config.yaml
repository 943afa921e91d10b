# The hooks run the tools of the active environment, so they need no network, and they agree with
# CI. `pip install --group dev` installs those tools.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix --force-exclude
        language: system
        types_or: [python, pyi]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types_or: [python, pyi, markdown]
      - id: clang-format
        name: clang-format
        entry: clang-format -i
        language: system
        types_or: [c, c++]
      - id: mypy
        name: mypy
        entry: python -m mypy
        language: system
        types_or: [python, pyi]
        pass_filenames: false

"""Reads table files: CSV, JSON, Parquet, numpy arrays and raw dumps.

`opening` chooses the parser for a file, which yields it in parts, as `RawRows`. `convert` turns
each part into descriptors and problems. `reader.TableReader` takes one file through both steps.

`encoders` goes the other way, for `files.writers`.
"""

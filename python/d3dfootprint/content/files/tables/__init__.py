"""Reads table files: CSV, JSON, Parquet, numpy arrays and raw dumps.

`opening` chooses the parser for a file, which yields it in parts, as `RawRows`. `convert` turns
each part into descriptors and problems. `reader.TableReader` takes one file through both steps.

The parsers are slow to import, so other packages import them only once they meet a table.
`encoders` goes the other way, for `files.writers`.
"""

"""Reads descriptors from folders of textures and from tables.

`reading` joins these steps into one stream of the types in `found`:

1. `paths` expands the paths and wildcards that the user gave.
2. `walk` lists each file under them once.
3. `probes` reads the first bytes of every file.
4. `dispatch` decides each file's outcome, and looks inside `models` and `archives`.
5. `textures` turns textures and images into rows, and `tables` does the same for tables.
"""

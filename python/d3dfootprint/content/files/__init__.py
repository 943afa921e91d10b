"""Reads descriptors from folders of textures and from tables.

`paths` expands what the user gave, `walk` lists each file once, and `dispatch` chooses its place.
`reading` joins those steps into one stream of the types in `found`.
"""

"""The one path from columns to records, for tables, files and the arguments of calculations.

`tables` lists a table's columns, and `schema` finds each one's field. `columns` reads a column of
any library as `cells`, and `binding` combines those into records. `descs` has the fields of
Direct3D 12, with `slices` and `cubes` for those that it must work out. Direct3D 9's are in
`d3d9.records`. `batch` makes one call of the core, and `api` is the gate's way in.
"""

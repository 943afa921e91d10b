"""The one way from a table's columns to records, for calculations and files alike.

`tables` finds the columns, `cells` reads one, and `schema` binds them to a record's fields.
`descs` is the schema of Direct3D 12; those of Direct3D 9 are in `d3d9.records`.
"""

"""The one path from a table's columns to records. Calculations and file readers both use it.

`tables` lists a table's columns, and `schema` finds each one's field. `cells` reads a column as
numbers, and `binding` combines the columns into records. `descs` has the fields of Direct3D 12;
those of Direct3D 9 are in `d3d9.records`.
"""

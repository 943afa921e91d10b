"""What each result says, as blocks of text and tables.

A view reads a result's tables through `vars(result)`, since the attributes convert them to Arrow.
"""

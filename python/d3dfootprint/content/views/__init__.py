"""What each result says, as blocks of text and tables.

A view takes plain data, which is a result's JSON form with Arrow tables in place of long lists.
"""

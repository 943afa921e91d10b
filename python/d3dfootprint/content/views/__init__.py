"""What each result says, as blocks of text and tables.

A view takes the plain data of `view_data.py`, and imports no report. `blocks`, `comment` and `page`
turn blocks into HTML and Markdown, and the command line prints them.
"""

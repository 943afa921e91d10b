"""What the commands compute: sizes, totals and verdicts. Nothing here prints.

The data goes one way:

1. `settings` and `options` check the keywords, and `sources` opens the input.
2. `reading` passes over a source once, a part at a time. `sizing` works out each part's bytes.
3. `inventory` collects the parts in one table, whose columns are named in `columns`.
4. `totals`, `limits`, `waste`, `matching` and the rest answer questions about an inventory.
5. `report`, `diff`, `export` and `fit` put the answers in a result.
"""

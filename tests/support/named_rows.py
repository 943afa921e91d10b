"""Small tables of named textures."""

_TITLES = ("name", "width", "height", "format", "mips")


def textures(*rows):
    return [dict(zip(_TITLES, row, strict=True)) for row in rows]

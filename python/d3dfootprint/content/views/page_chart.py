"""The web page's bar chart of the folders with the most padding."""

import html

import plotly.io

from ..json_forms import GroupJson
from ..words import bytes_text

_MAX_BARS = 12
_MIB = 2**20

# Figures are plain dicts, because Plotly's own classes are slow to load and to check.
_PlotlyObject = dict[str, object]


def padding_chart(folders: list[GroupJson]) -> str:
    """Return the chart as HTML. Each bar shows how much of the padding 4KB alignment would save."""
    shown = sorted(folders, key=_padding_bytes, reverse=True)[:_MAX_BARS]
    # Plotly reads HTML tags in a label.
    labels = [html.escape(folder["key"], quote=False) for folder in shown]
    saved = [folder["saved_at_4kb_bytes"] for folder in shown]
    other = [max(0, _padding_bytes(folder) - folder["saved_at_4kb_bytes"]) for folder in shown]
    figure = {
        "data": [
            _bars("Saved by 4KB alignment", labels, saved, "#d9903d"),
            _bars("Other padding", labels, other, "#b8c0c8"),
        ],
        "layout": _layout(len(shown)),
    }
    chart: str = plotly.io.to_html(
        figure,
        config={"displayModeBar": False, "responsive": True},
        include_plotlyjs=False,
        full_html=False,
        validate=False,
        div_id="waste-chart",
    )
    return chart


def _padding_bytes(folder: GroupJson) -> int:
    return max(0, folder["heap_bytes"] - folder["texel_bytes"])


def _bars(name: str, labels: list[str], sizes_bytes: list[int], colour: str) -> _PlotlyObject:
    return {
        "type": "bar",
        "name": name,
        "x": [size / _MIB for size in sizes_bytes],
        "y": labels,
        "orientation": "h",
        "marker": {"color": colour},
        "hovertext": [bytes_text(size) for size in sizes_bytes],
        "hoverinfo": "text+name",
    }


def _layout(bar_count: int) -> _PlotlyObject:
    return {
        "font": {"family": "system-ui, sans-serif"},
        "barmode": "stack",
        "height": 110 + 26 * bar_count,
        "margin": {"l": 0, "t": 30, "r": 0, "b": 45},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "traceorder": "normal"},
        "xaxis": {"title": {"text": "Estimated heap beyond the texels, MiB"}},
        "yaxis": {
            "type": "category",
            "autorange": "reversed",
            "automargin": True,
            "ticksuffix": " ",
        },
    }

"""One HTML file that holds everything it needs."""

import base64
import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files
from string import Template

from plotly.offline import get_plotlyjs

from tacit.common import escape

_SCRIPTS = ("elements.js", "plot.js", "map.js", "graph.js", "details.js", "page.js")


def render(title: str, contents: Mapping[str, object]) -> str:
    library, script = get_plotlyjs(), "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        title=escape.html(title),
        style=_asset("page.css"),
        # With no "<" left, nothing in the data can end its element.
        contents=json.dumps(contents, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        library=library,
        script=script,
        allowed_scripts=f"{_fingerprint(library)} {_fingerprint(script)}",
    )


def _asset(name: str) -> str:
    return (files("tacit.report") / "assets" / name).read_text(encoding="utf-8")


def _fingerprint(script: str) -> str:
    """The page's security policy lets only scripts with these hashes run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"

"""One HTML file that holds everything it needs."""

import base64
import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files
from string import Template

from tacit.common import escape

_SCRIPTS = ("data.js", "elements.js", "plot.js", "map.js", "graph.js", "list.js", "details.js", "page.js")


def render(title: str, contents: Mapping[str, object]) -> str:
    script = "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        title=escape.html(title),
        style=_asset("page.css"),
        # With no "<" left, nothing in the data can end its element.
        contents=json.dumps(contents, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=script,
        allowed_script=_fingerprint(script),
    )


def _asset(name: str) -> str:
    return (files("tacit.report") / "assets" / name).read_text(encoding="utf-8")


def _fingerprint(script: str) -> str:
    """The page's security policy lets only the script with this hash run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"

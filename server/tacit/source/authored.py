"""Which files hold a project's own work, as against tests, copies of other projects and the output of tools."""

import re

from tacit.source.languages import grammar_of
from tacit.source.statements import LINES, PROSE

_PROSE = frozenset("md markdown mdx rst txt text adoc asciidoc org tex".split())  # noqa: SIM905
_OTHER_CODE = frozenset(
    """
    ada adb ads astro cbl clj cljc cljs cob coffee cr cu cuh d dart el elm erl ex exs f f90 f95 fish fs gd gleam glsl
    groovy hrl hs hx jl lisp m ml mli mm nim nix pas perl pl pm ps1 psm1 r rkt scm sol sql sv svelte tcl tf v vb vhd
    vhdl vim vue zig zsh
    """.split()  # noqa: SIM905
)
_FOREIGN = re.compile(
    r"""(?:^|/)(?:
        \.[^/]+ | node_modules | bower_components | vendor(?:ed)? | _vendor | third[-_]?party | 3rdparty | deps
        | site-packages | venv | __pycache__ | dist | generated | __generated__ | Pods
    )/ | [.-]min\.\w+$ | [._](?:pb2?|pb2_grpc|generated|gen|designer|bundle)\.\w+$
    | \.d\.[cm]?ts$ | \.pyi$ | \.gradle\.kts$""",
    re.VERBOSE,
)
_TESTS = re.compile(
    r"""(?:^|/)(?:
        t | spec | (?:[\w.-]+[-_.])?tests? | tests?[-_][^/]+ | testing | testdata | testFixtures | \w+Tests?
        | __\w*(?:test|mock|fixture|snapshot)s__ | fixtures? | examples | samples | e2e | bench(?:es|marks?)? | fuzz
    )/ | (?:^|/)(?:test[-_][^/]*|tests?|conftest|[^/]*[-_.](?:test|spec|mock)s?|\w*[a-z]Tests?)\.\w+$""",
    re.VERBOSE,
)
_BOILERPLATE = re.compile(
    r"(?:^|/)(?:(?:licen[cs]e|copying|notice|authors|thanks|change(?:log|s)|history|news|release[-_ ]?notes|relnotes"
    r"|requirements|cmakelists)\b[^/]*|(?:changelogs?|relnotes|release[-_]?notes|announce|licenses)/.*)$",
    re.IGNORECASE,
)
_GENERATED = re.compile(
    r"@generated|do not (?:edit|modify)|auto-?generated|(?:automatically|code|file (?:is|was)) generated"
    r"|generated (?:automatically|by|from|with)",
    re.IGNORECASE,
)
_COMMENT_LINE = re.compile(r"^[ \t]*(?:[#/*;%]|--|<!|\"\"\"|\.\. ).*", re.MULTILINE)
_HEADER = 600
_MINIFIED_LINE = 200


def reader_of(path: str) -> str | None:
    """How to read a file into statements. None for tests, examples, data, licences and what is vendored or built."""
    if _FOREIGN.search(path) or _TESTS.search(path):
        return None
    _, dot, extension = path.lower().rpartition(".")
    if dot and extension in _PROSE:
        return None if _BOILERPLATE.search(path) else PROSE
    return grammar_of(path) or (LINES if dot and extension in _OTHER_CODE else None)


def is_generated(reader: str, text: str) -> bool:
    if reader != PROSE and len(text) > _MINIFIED_LINE * (text.count("\n") + 1):
        return True
    return any(_GENERATED.search(comment) for comment in _COMMENT_LINE.findall(text[:_HEADER]))

"""What kind of file a path names, and whether people write it."""

import re
from enum import IntEnum
from functools import lru_cache


class Kind(IntEnum):
    SOURCE = 0
    HEADER = 1
    TEST = 2
    DOCUMENT = 3
    CHANGELOG = 4
    CONFIGURATION = 5
    LOCK = 6
    EXAMPLE = 7
    """Samples, benchmarks and fuzzers."""


PROSE_EXTENSIONS = ("md", "markdown", "mdx", "rst", "txt", "text", "adoc", "asciidoc", "org", "tex")
_BY_EXTENSION = {
    **dict.fromkeys(("h", "hh", "hpp", "hxx", "pyi"), Kind.HEADER),
    **dict.fromkeys(PROSE_EXTENSIONS, Kind.DOCUMENT),
    **dict.fromkeys(("", "json", "toml", "yaml", "yml", "xml", "ini", "cfg", "conf", "mod", "in"), Kind.CONFIGURATION),
    **dict.fromkeys(("gradle", "properties", "cmake", "am", "ac", "mk", "m4", "csproj"), Kind.CONFIGURATION),
}
_TEST_FOLDER = re.compile(
    r"""(?:^|/)(?:
        t | specs? | (?:[\w.-]+[-_.])?[Tt]ests? | tests?[-_][^/]+ | testing | testdata | testFixtures | \w+Tests?
        | __\w*(?:test|mock|fixture|snapshot)s__ | fixtures? | snapshots | e2e
    )/""",
    re.VERBOSE,
)
_TEST_FILE = re.compile(r"(?:test[-_].*|tests?|conftest|.*[-_.](?:test|spec|mock)s?|\w*[a-z]Tests?)\.\w+")
_EXAMPLES = re.compile(r"(?:^|/)(?:examples|samples|demos?|playground|bench(?:es|marks?)?|__benchmarks__|fuzz)/")
_DOCUMENTS = re.compile(r"(?:^|/)(?:docs?|documentation|man)/", re.IGNORECASE)
_CHANGELOG = re.compile(
    r"(?:^|/)\d*(?:change(?:logs?|s)|history|news|release[-_ ]?notes|relnotes|announce|\.changeset)(?![a-z])",
    re.IGNORECASE,
)
_BUILD_LIST = re.compile(
    r"(?:cmakelists|(?:.*[-_])?(?:requirements|constraints).*)\.txt|.*\.gradle\.kts", re.IGNORECASE
)
_LOCK = re.compile(r".*(?:\.lock|\.lockfile|[-.]lock\.(?:json|ya?ml))|go\.sum|npm-shrinkwrap\.json")
_FOREIGN = re.compile(
    r"""(?:^|/)(?:
        node_modules | bower_components | vendor(?:ed)? | _vendor | third[-_]?party | 3rdparty | deps
        | site-packages | venv | __pycache__ | dist | generated | __generated__ | Pods
    )/ | [.-]min\.\w+$ | [._](?:pb2?|pb2_grpc|generated|gen|designer|bundle)\.\w+$""",
    re.VERBOSE,
)
_GENERATED = re.compile(
    r"@generated|do not (?:edit|modify)|auto-?generated|(?:automatically|code|file (?:is|was)) generated"
    r"|generated (?:automatically|by|from|with)",
    re.IGNORECASE,
)
_COMMENT_LINE = re.compile(r"^[ \t]*(?:[#/*;%]|--|<!|\"\"\"|\.\. ).*", re.MULTILINE)
_HEADER = 600


def extension_of(path: str) -> str:
    _, dot, extension = path.rpartition("/")[2].lstrip(".").rpartition(".")
    return extension.lower() if dot else ""


@lru_cache(1 << 12)
def kind_of(path: str) -> Kind:
    folder, slash, name = path.rpartition("/")
    extension, home = extension_of(name), _kind_of_folder(folder + slash)
    kind = Kind.CONFIGURATION if _BUILD_LIST.fullmatch(name) else _BY_EXTENSION.get(extension, Kind.SOURCE)
    if _LOCK.fullmatch(name):
        return Kind.LOCK
    if home == Kind.TEST or (kind in (Kind.SOURCE, Kind.HEADER) and _TEST_FILE.fullmatch(name)):
        return Kind.TEST
    if (kind == Kind.DOCUMENT or not extension) and _CHANGELOG.search(path):
        return Kind.CHANGELOG
    return kind if home is None else home


def is_prose(path: str) -> bool:
    return extension_of(path) in PROSE_EXTENSIONS and kind_of(path) != Kind.CONFIGURATION


def is_foreign(path: str) -> bool:
    """Copied from another project, or built."""
    return bool(_FOREIGN.search(path))


def generated_notice(text: str) -> str | None:
    """The comments at the top of a file, if they say that a tool wrote it."""
    comments = "\n".join(_COMMENT_LINE.findall(text[:_HEADER]))
    return comments if _GENERATED.search(comments) else None


@lru_cache(1 << 12)
def _kind_of_folder(folder: str) -> Kind | None:
    patterns = (_TEST_FOLDER, Kind.TEST), (_EXAMPLES, Kind.EXAMPLE), (_DOCUMENTS, Kind.DOCUMENT)
    return next((kind for pattern, kind in patterns if pattern.search(folder)), None)

"""`tacit concerns`: the features and conventions of a folder."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.cli.options import add_json, count, working_directory
from tacit.cli.output import notice, print_json, print_line, progress_bar
from tacit.common.errors import TacitError
from tacit.common.wording import counted

if TYPE_CHECKING:
    from tacit.concerns.records import Concern, Location
    from tacit.concerns.snapshot import Snapshot
    from tacit.workspace.concerns import Concerns

_PLACES = 3
_MOST_TOPICS = 20_000
_LONGEST_EXCERPT = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folder(parser)
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--all", action="store_true", help="list every feature, convention and topic, not only those worth a lens"
    )
    which.add_argument("--like", metavar="WORDS", help="list the concerns nearest to these words or identifiers")
    which.add_argument(
        "--at", type=position, nargs="+", metavar="PATH:LINE", help="list what the editor shows on these lines"
    )
    parser.add_argument(
        "--places", type=count, default=_PLACES, metavar="N", help="places to show for each (default: 3)"
    )
    parser.add_argument("--topics", type=topic_count, metavar="K", help="fit afresh with this many free topics")
    parser.add_argument("--seed", type=seed, metavar="N", help="fit afresh with this random seed")
    add_json(parser)


def add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="any folder (default: this repository, or else this folder)"
    )


def open_concerns(arguments: argparse.Namespace) -> Concerns:
    from tacit.workspace.concerns import Concerns, project_root

    concerns = Concerns.open(arguments.folder or project_root(working_directory()))
    for problem in concerns.problems:
        notice(problem)
    concerns.on_listing = tell_left_out
    return concerns


def tell_left_out(files: int) -> None:
    if files:
        notice(f"{counted(files, 'file')} left out of the concerns: the folder is past the limit on text")


def topic_count(text: str) -> int:
    if count(text) > _MOST_TOPICS:
        raise argparse.ArgumentTypeError(f"{text} is more than the limit of {_MOST_TOPICS:,}")
    return int(text)


def seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def position(text: str) -> tuple[str, int]:
    path, _, line = text.rpartition(":")
    if not path or not line.isdecimal() or not 0 < int(line) < 1 << 31:
        raise argparse.ArgumentTypeError(f"{text!r} is not PATH:LINE")
    return path, int(line)


def run(arguments: argparse.Namespace) -> int:
    concerns = open_concerns(arguments)
    asked = [(_relative(concerns.root, path), line) for path, line in arguments.at or ()]
    with progress_bar() as progress:
        if arguments.seed is None and arguments.topics is None:
            concerns.refresh(progress)
            snapshot = concerns.snapshot
        else:
            snapshot = concerns.afresh(arguments.seed or 0, arguments.topics, progress)

    at = [(path, line, snapshot.at(path, line)) for path, line in asked]
    if asked:
        listed, why_none = list(dict.fromkeys(each for *_, some in at for each in some)), "no concern is shown there"
    elif arguments.like is not None:
        listed, why_none = snapshot.like(arguments.like), f"no concern has words like {arguments.like!r}"
    else:
        listed, why_none = (
            snapshot.all() if arguments.all else snapshot.worth_a_lens(),
            f"no concerns: {snapshot.silence}",
        )
    if not listed:
        notice(why_none)
    if arguments.json:
        records = [
            each._asdict() | {"locations": [one._asdict() for one in snapshot.locations(each.id)]} for each in listed
        ]
        lines = [{"path": path, "line": line, "concerns": [each.id for each in some]} for path, line, some in at]
        print_json({"concerns": records} | ({"at": lines} if asked else {}))
        return 0
    for path, line, some in at:
        print_line((f"{path}:{line}", "green"), f"  {', '.join(each.name for each in some) or 'nothing'}")
    if at and listed:
        print()
    _show(concerns.root, snapshot, listed, arguments.places)
    return 0


def _relative(root: Path, path: str) -> str:
    file = Path(os.path.normpath(root / path))
    if not (file.is_file() and file.is_relative_to(root)):
        raise TacitError(f"{path} is not a file in {root}")
    return file.relative_to(root).as_posix()


def _show(root: Path, snapshot: Snapshot, listed: list[Concern], most: int) -> None:
    from functools import lru_cache

    from tacit.source.text import decode, read_inside

    @lru_cache(maxsize=256)
    def lines(path: str) -> list[str]:
        return decode(read_inside(root, path) or b"").split("\n")

    for concern in listed:
        places = snapshot.locations(concern.id)
        print_line((concern.name, "bold"), (f"  {concern.kind}: {concern.summary}", "cyan"))
        print_line((f"  {concern.doc or ' · '.join(concern.words[:6])}", "dim"))
        away = [place for place in places if place.role in ("outpost", "follows") and not concern.lives_in(place.path)]
        for place in _spread(away, most):
            excerpt = " ".join(" ".join(lines(place.path)[place.focus - 1 : place.end_line]).split())
            more = "…" * (len(excerpt) > _LONGEST_EXCERPT)
            print_line((f"  {place.path}:{place.focus}", "green"), f"  {excerpt[:_LONGEST_EXCERPT]}{more}")
        if exceptions := [f"{place.path}:{place.line}" for place in places if place.role == "exception"]:
            print_line("  except ", (", ".join(exceptions[:most]) + ", …" * (len(exceptions) > most), "green"))
        print()


def _spread(places: list[Location], most: int) -> list[Location]:
    """The clearest, from as many files as possible."""
    ranked = sorted(places, key=lambda place: -place.clarity)
    firsts = list({place.path: place for place in reversed(ranked)}.values())
    return sorted(sorted(firsts if len(firsts) >= most else ranked, key=ranked.index)[:most])

"""`tacit concerns`: the small concerns that run through a folder."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.cli.options import add_json, count, working_directory
from tacit.cli.output import notice, print_json, print_line, progress_bar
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
        "--all", action="store_true", help="list every idiom, theme and topic, not only those worth a lens"
    )
    which.add_argument("--like", metavar="WORDS", help="list the concerns nearest to these words or identifiers")
    parser.add_argument(
        "--places", type=count, default=_PLACES, metavar="N", help="places to show for each (default: 3)"
    )
    parser.add_argument("--topics", type=topic_count, metavar="K", help="fit afresh with this many topics")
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


def run(arguments: argparse.Namespace) -> int:
    concerns = open_concerns(arguments)
    with progress_bar() as progress:
        if arguments.seed is None and arguments.topics is None:
            concerns.refresh(progress)
            snapshot = concerns.snapshot
        else:
            snapshot = concerns.afresh(arguments.seed or 0, arguments.topics, progress)

    if arguments.like is not None:
        listed, why_none = snapshot.like(arguments.like), f"no concern has words like {arguments.like!r}"
    else:
        listed, why_none = (
            snapshot.all() if arguments.all else snapshot.worth_a_lens(),
            f"no concerns: {snapshot.silence}",
        )
    if not listed:
        notice(why_none)
    if arguments.json:
        print_json(
            {"concerns": [vars(each) | {"locations": list(map(vars, snapshot.locations(each.id)))} for each in listed]}
        )
    else:
        _show(concerns.root, snapshot, listed, arguments.places)
    return 0


def _show(root: Path, snapshot: Snapshot, listed: list[Concern], most: int) -> None:
    from functools import lru_cache

    from tacit.source.text import decode, read_inside

    @lru_cache(maxsize=256)
    def lines(path: str) -> list[str]:
        return decode(read_inside(root, path) or b"").split("\n")

    for concern in listed:
        theme = snapshot.concern(concern.parent) if concern.parent else None
        facts = [
            f"{concern.kind} of {counted(concern.statements, 'place')} in {counted(concern.files, 'file')}",
            *([f"part of {theme.name}"] if theme else []),
            f"subtlety {concern.subtlety:.2f}",
            f"coherence {concern.coherence:.1f}",
        ]
        print_line((concern.name, "bold"), (f"  {' · '.join(concern.words[:5])}", "cyan"))
        print_line((f"  {', '.join(facts)}", "dim"))
        for place in _spread(snapshot.locations(concern.id), most):
            excerpt = " ".join(" ".join(lines(place.path)[place.line - 1 : place.end_line]).split())
            more = "…" * (len(excerpt) > _LONGEST_EXCERPT)
            print_line((f"  {place.path}:{place.line}", "green"), f"  {excerpt[:_LONGEST_EXCERPT]}{more}")
        print()


def _spread(places: list[Location], most: int) -> list[Location]:
    """A sample from as many files as possible."""
    firsts = list({place.path: place for place in reversed(places)}.values())[::-1]
    pool = firsts if len(firsts) >= most else places
    return pool if len(pool) <= most else [pool[step * len(pool) // most] for step in range(most)]

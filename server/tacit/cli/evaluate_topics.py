"""`tacit evaluate topics`: the paper's evaluation on a folder."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.cli.concerns import add_folder, open_concerns, seed
from tacit.cli.options import add_json, count
from tacit.cli.output import print_json, progress_bar
from tacit.common.errors import TacitError

if TYPE_CHECKING:
    from tacit.evaluation.topics import Score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folder(parser)
    parser.add_argument("--gold", type=Path, metavar="FILE", help="the words of known concerns, one concern a line")
    parser.add_argument(
        "--sweeps", type=count, default=2000, metavar="N", help="of the published models (default 2000)"
    )
    parser.add_argument(
        "--untruncated", action="store_true", help="one topic vector for each statement, not at most 32"
    )
    parser.add_argument("--seed", type=seed, default=0, metavar="N", help="decides the hidden words and the samples")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from tacit.evaluation.topics import evaluate, score_concerns

    gold = read_gold(arguments.gold) if arguments.gold else []
    concerns = open_concerns(arguments)
    with progress_bar() as progress:
        corpus = concerns.read(progress)
        scores = evaluate(corpus, gold, arguments.sweeps, arguments.untruncated, arguments.seed, progress)
        scores.append(score_concerns(corpus, gold, concerns.afresh(arguments.seed, None, progress).all()))
    if arguments.json:
        print_json({"statements": corpus.size, "models": [asdict(each) for each in scores]})
    else:
        print_scores(scores)
    return 0


def read_gold(file: Path) -> list[list[str]]:
    from tacit.source.terms import prose_terms
    from tacit.source.text import decode

    try:
        lines = decode(file.read_bytes()).split("\n")
    except OSError as error:
        raise TacitError(f"cannot read {file}: {error.strerror}") from error
    gold = [list(words) for line in lines if (words := prose_terms(line.partition("#")[0]))]
    if not gold:
        raise TacitError(f"{file} holds no words")
    return gold


def print_scores(scores: Iterable[Score]) -> None:
    formats = {
        "topics": "d",
        "perplexity": ".0f",
        "coherence": ".1f",
        "subtlety": ".2f",
        "recall": ".2f",
        "detected": "d",
    }
    print(f"{'model':16}", *(f"{column:>10}" for column in formats))
    for each in scores:
        values = ((getattr(each, column), form) for column, form in formats.items())
        print(f"{each.model:16}", *(f"{'-' if value is None else format(value, form):>10}" for value, form in values))

"""Times a sweep of the compiled sampler beside tomotopy's: one thread each, the same tokens, the same run.

python benchmarks/topics_speed.py FOLDER [--mglda-python PYTHON]

Each model first sweeps untimed, so that it is past its random start.
"""

import argparse
import time
from pathlib import Path

from tacit.concerns.assigning import default_priors, informative
from tacit.evaluation.topics import PUBLISHED
from tacit.topics import fitting
from tacit.topics.sampler import Sampler
from tacit.workspace.concerns import Concerns
from topics_peer import add_mglda_option, run_peer

WARM_SWEEPS, TIMED_SWEEPS = 60, 20


def seconds_a_sweep(sampler, assignment):
    sampler.add(assignment)
    assignment = sampler.sweep(assignment, WARM_SWEEPS)
    start = time.perf_counter()
    sampler.sweep(assignment, TIMED_SWEEPS)
    return (time.perf_counter() - start) / TIMED_SWEEPS


def seeded(priors, tokens, vocabulary):
    """Seconds for a sweep of the model, and for one of its seed."""
    sampler = Sampler(priors, vocabulary, seed=0)
    sampler.seed(tokens, 1)
    start = time.perf_counter()
    labels = sampler.seed(tokens, fitting.SEED_SWEEPS)
    seeding = (time.perf_counter() - start) / fitting.SEED_SWEEPS
    return seconds_a_sweep(sampler, fitting.hand_over(tokens, priors, labels)), seeding


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    add_mglda_option(parser)
    options = parser.parse_args()

    corpus = Concerns.open(options.folder).read()
    words = informative(corpus)
    tokens, vocabulary = corpus.tokens.keeping(words[corpus.tokens.words]), int(words.sum())
    default = default_priors(len(tokens.words), vocabulary)
    published = Sampler(PUBLISHED, vocabulary, seed=0)
    small, large = (seeded(default._replace(topics=k), tokens, vocabulary) for k in (PUBLISHED.topics, default.topics))
    ours = {
        PUBLISHED.topics: {"STM": small[0], "STM as published": seconds_a_sweep(published, published.scatter(tokens))},
    }
    ours.setdefault(default.topics, {}).update({"STM": large[0], "its seed": large[1]})
    peers = [("HDP", PUBLISHED.topics, None), ("LDA", default.topics, None)]
    if options.mglda_python:
        peers.insert(1, ("MG-LDA", PUBLISHED.topics, options.mglda_python))

    print(f"{len(tokens.words):,} tokens in {len(corpus.paths):,} files; milliseconds a sweep")
    for kind, topics, python in peers:
        peer = run_peer(kind, tokens, topics, default.eta, WARM_SWEEPS, TIMED_SWEEPS, python=python)
        for name, seconds in ours[topics].items():
            print(
                f"K={topics:<5} {name:17}{seconds * 1e3:8.1f}   tomotopy {peer['version']} {kind:7}"
                f"{peer['seconds'] * 1e3:8.1f}   {peer['seconds'] / seconds:5.1f} times as fast"
            )


if __name__ == "__main__":
    main()

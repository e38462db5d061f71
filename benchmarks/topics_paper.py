"""`tacit evaluate topics` beside tomotopy's LDA, HDP and MG-LDA, on the same tokens and the same hidden words.

python benchmarks/topics_paper.py FOLDER --gold benchmarks/topics_gold/berkeleydb.txt [--mglda-python PYTHON]
"""

import argparse
from pathlib import Path

import numpy as np

from tacit.cli.evaluate_topics import print_scores, read_gold
from tacit.concerns.assigning import default_priors
from tacit.evaluation.topics import PUBLISHED, evaluate, hold_out, score
from tacit.workspace.concerns import Concerns
from topics_peer import add_mglda_option, run_peer


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gold", type=Path, required=True)
    parser.add_argument("--sweeps", type=int, default=2000)
    parser.add_argument("--peer-sweeps", type=int, default=500)
    add_mglda_option(parser)
    options = parser.parse_args()

    corpus, gold = Concerns.open(options.folder).read(), read_gold(options.gold)
    scores, split = evaluate(corpus, gold, options.sweeps), hold_out(corpus, seed=0)
    hidden = list(zip(corpus.file[split.statements].tolist(), split.hidden.tolist(), strict=True))
    eta = default_priors(len(split.seen.words), split.vocabulary).eta
    peers = {"LDA": None, "HDP": None} | ({"MG-LDA": options.mglda_python} if options.mglda_python else {})
    for kind, python in peers.items():
        peer = run_peer(kind, split.seen, PUBLISHED.topics, eta, options.peer_sweeps, hidden=hidden, python=python)
        scores.append(score(kind, corpus, gold, np.array(peer["words"]), np.array(peer["chances"])))
    print(f"{corpus.size} statements, {len(split.seen.words)} tokens, {split.vocabulary} words, {len(hidden)} hidden")
    print_scores(scores)


if __name__ == "__main__":
    main()

"""What the topic model adds to finding features, on C projects whose authors marked theirs with `#if`.

python benchmarks/concerns_features.py WORK_TREE FOLDER... [--seeds 3]

The marks are blanked before Tacit reads the files. From each marked line inside a function, the first two concerns
that the editor offers are compared with all that the macro guards, and the better F1 counts.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from tacit.concerns import model
from tacit.concerns.assigning import DECAY, REACH
from tacit.concerns.folder import Text
from tacit.concerns.lexicon import Lexicon
from tacit.concerns.matrices import as_sets
from tacit.concerns.places import membership
from tacit.concerns.snapshot import Snapshot
from tacit.conventions.functions import functions
from tacit.source.text import decode

CONDITIONAL = re.compile(r"[ \t]*#[ \t]*(if|el|endif)((?:.*\\\n)*.*)")


def unmarked(text):
    """The lines without conditionals and their alternatives, and for each its guards: a first row and macros."""
    rows, guards, open_guards, at = [], [], [], 0
    while at < len(text):
        directive = CONDITIONAL.match(text, at)
        end = directive.end() if directive else (text + "\n").index("\n", at)
        if directive and directive[1] == "if":
            open_guards.append((len(rows), re.findall(r"\b_*[A-Z][A-Z\d_]{2,}\b", directive[2].split("/*")[0])))
        elif directive and open_guards:
            open_guards[-1:] = [None] * (directive[1] == "el")
        is_kept = not directive and None not in open_guards
        rows += [text[at:end]] if is_kept else [""] * (1 + text.count("\n", at, end))
        guards += [tuple(open_guards) if is_kept else ()] * (len(rows) - len(guards))
        at = end + 1
    return rows, guards


def read(root, folders):
    """The texts, all statement lines, and for each feature its lines and those of them that are strays."""
    texts, lines, marked, strays = {}, set(), defaultdict(set), defaultdict(set)
    for file in sorted(file for folder in folders for file in (root / folder).rglob("*.c")):
        path, (rows, guards) = file.relative_to(root).as_posix(), unmarked(decode(file.read_bytes()))
        texts[path] = Text("", "", 0, "\n".join(rows))
        for function in functions(path, texts[path].text):
            for row, code in enumerate(function.rows[1:], function.first + 1):
                if re.search(rb"\w.*;\s*$|^\s*(?:else )?(?:if|for|while|switch)\b", code):
                    lines.add((path, row + 1))
                    for start, macro in ((start, macro) for start, macros in guards[row] for macro in macros):
                        marked[macro].add((path, row + 1))
                        strays[macro].update([(path, row + 1)] * (start > function.first))
    return (
        texts,
        lines,
        [
            (some, strays[macro])
            for macro, some in marked.items()
            if 20 <= len(some) < len(lines) / 20 and len({path for path, _ in some}) >= 4 and len(strays[macro]) >= 5
        ],
    )


def f1_at_strays(snapshot, lines, features):
    covered = {}

    def f1(concern, feature):
        if concern.id not in covered:
            places = snapshot.locations(concern.id)
            covered[concern.id] = lines & {(at.path, line) for at in places for line in range(at.line, at.end_line + 1)}
        return 2 * len(covered[concern.id] & feature) / (len(covered[concern.id]) + len(feature))

    scores = []
    for feature, strays in features:
        offered = [snapshot.at(*stray)[:2] for stray in strays]
        known = {concern.id: f1(concern, feature) for concern in set().union(*offered)}
        scores.append(fmean(max((known[concern.id] for concern in some), default=0) for some in offered))
    return fmean(scores)


def by_names_alone(corpus, seeds, *rest):
    """A feature is its home and the statements that say its word, and the words nearby vote on what is shown."""
    found = membership(corpus, seeds, *rest)
    return found._replace(members=as_sets(found.home + found.says), share=corpus.window(REACH, DECAY) @ found.says)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()

    (texts, *gold), lexicon = read(options.root, options.folders), Lexicon()
    files = model.read_files(texts, lexicon, lambda *_: None)

    def f1(seeds, **how):
        fits = (model.fit(files, lexicon, seed=seed, **how) for seed in range(seeds))
        return fmean(f1_at_strays(Snapshot(fit.contents), *gold) for fit in fits)

    print(f"{len(gold[1])} features")
    with patch.object(model, "membership", by_names_alone):
        print(f"names alone         {f1(1, sweeps=0):.3f}")
    print(f"the sampler's start {f1(options.seeds, sweeps=0):.3f}")
    print(f"default             {f1(options.seeds):.3f}")


if __name__ == "__main__":
    main()

"""Whether lenses stay the same from seed to seed, and whether concerns planted in a folder are found.

python benchmarks/concerns_quality.py FOLDER [--features FILE] [--seeds 3]

FILE is JSON, {"files": {path: {line: [feature, ...]}}}, with an entry for the first line of every statement.
"""

import argparse
import json
from collections import Counter, defaultdict
from itertools import combinations, pairwise
from pathlib import Path
from statistics import fmean

import numpy as np

from tacit.concerns import model
from tacit.concerns.assigning import informative
from tacit.concerns.corpus import Corpus
from tacit.concerns.snapshot import Snapshot
from tacit.workspace.concerns import Concerns

PLANTED, PLANTED_SHARE = 15, 0.02


def lenses(snapshot):
    return {(path, lens.line, lens.concern.key) for path in snapshot.contents.paths for lens in snapshot.lenses(path)}


def listed(snapshot):
    return {concern.key for concern in snapshot.worth_a_lens()}


def stability(sets):
    return fmean(2 * len(first & second) / (len(first) + len(second)) for first, second in pairwise(sets))


def planted(files, corpus, seed):
    """Each concern is five middling words. A few files gain a statement with four of them and a word of their own."""
    generator, files = np.random.default_rng(seed), dict(files)
    middling = np.flatnonzero(~corpus.is_phrase & (corpus.frequency >= 10) & (corpus.frequency <= 40))
    concerns = generator.choice(middling, (PLANTED, 5), replace=False)
    code = [path for path, each in corpus.documents.items() if len(each.terms) and not each.statements["prose"][0]]
    for words in concerns:
        for path in generator.choice(code, max(5, round(PLANTED_SHARE * len(code))), replace=False).tolist():
            document = files[path].document
            terms = np.unique([*generator.choice(words, 4, replace=False), generator.choice(document.terms)])
            statement = np.zeros(1, document.statements.dtype)
            statement["line"] = statement["end_line"] = document.statements["end_line"][-1] + 1
            statement["size"] = len(terms)
            grown = np.append(document.statements, statement), np.append(document.terms, terms).astype(np.int32)
            files[path] = files[path]._replace(document=document._replace(statements=grown[0], terms=grown[1]))
    return files, [{corpus.lexicon.terms[word] for word in words} for words in concerns]


def frequent_word_sets(corpus, most):
    """The baseline: triples of words, by files times rarity, each grown to five by the words most often with it."""
    usable, found = informative(corpus), {}
    for file, (start, end) in zip(corpus.file.tolist(), pairwise(corpus.holds.indptr.tolist()), strict=True):
        words = sorted(word for word in corpus.holds.indices[start:end].tolist() if usable[word])
        for triple in combinations(words[:10], 3):
            found.setdefault(triple, []).append((file, words))
    files = {triple: len({file for file, _ in some}) for triple, some in found.items() if len(some) > 1}
    sets, covered = [], set()
    for triple in sorted(files, key=lambda each: -np.log(files[each]) * corpus.rarity[list(each)].sum()):
        if triple not in covered and len(sets) < most:
            best = [word for word, _ in Counter(word for _, words in found[triple] for word in words).most_common(5)]
            covered.update(combinations(sorted(best), 3))
            sets.append([corpus.lexicon.terms[word] for word in best])
    return sets


def share_found(word_lists, concerns):
    return fmean(any(len(words.intersection(each[:5])) >= 4 for each in word_lists) for words in concerns)


def best_f1s(snapshot, marks):
    """Means over the features of 20 or more statements: all, the subtle ones and the large ones."""
    known, marked = {(path, int(line)) for path in marks for line in marks[path]}, defaultdict(set)
    for path, line in known:
        for name in marks[path][str(line)]:
            marked[name].add((path, line))
    concerns = [
        known & {(at.path, line) for at in snapshot.locations(each.id) for line in range(at.line, at.end_line + 1)}
        for each in snapshot.all()
    ]
    features = [each for each in marked.values() if len(each) >= 20]
    best = np.array([max(2 * len(each & one) / (len(each) + len(one)) for one in concerns) for each in features])
    large = np.array([len(each) >= 0.02 * len(known) for each in features])
    subtle = ~large & [len({path for path, _ in each}) >= 5 for each in features]
    return best.mean(), best[subtle].mean(), best[large].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--features", type=Path, metavar="FILE")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()

    (files, lexicon), seeds = Concerns.open(options.folder).read_files(), range(options.seeds)

    def corpus_of(files):
        return Corpus({path: file.document for path, file in files.items()}, lexicon)

    fits = [Snapshot(model.fit(files, lexicon, seed=seed).contents) for seed in seeds]
    print(f"stable: listed {stability(list(map(listed, fits))):.2f}, lenses {stability(list(map(lenses, fits))):.2f}")
    if options.features:
        scores = np.mean([best_f1s(fit, json.loads(options.features.read_text())["files"]) for fit in fits], axis=0)
        print("F1: all {:.2f}, subtle {:.2f}, large {:.2f}".format(*scores))
    found = []
    for seed in seeds:
        sown, concerns = planted(files, corpus_of(files), seed)
        ours = [each.words for each in Snapshot(model.fit(sown, lexicon, seed=seed).contents).all()]
        found.append([share_found(each, concerns) for each in (ours, frequent_word_sets(corpus_of(sown), len(ours)))])
    print("planted: Tacit {:.2f}, as many frequent word sets {:.2f}".format(*np.mean(found, axis=0)))


if __name__ == "__main__":
    main()

"""What each step from tokens to concerns adds: to stability, to finding planted concerns, and to matching features.

python benchmarks/topics_quality.py FOLDER [--features FILE] [--seeds 3]

FILE is JSON, {"files": {path: {line: [feature, ...]}}}, with an entry for the first line of every statement.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np

from tacit.common.arrays import distinct
from tacit.concerns import catalogue, themes
from tacit.concerns import model as models
from tacit.concerns.corpus import Corpus
from tacit.concerns.idioms import find_idioms
from tacit.concerns.keywords import described
from tacit.concerns.matrices import jaccard, row, row_sums
from tacit.concerns.worth import choose_lenses
from tacit.topics import fitting
from tacit.topics.sampler import Sampler
from tacit.workspace.concerns import Concerns

PLANTED, PLANTED_SHARE, TOP = 15, 0.02, 20


def labelled(corpus, seed, sweeps=fitting.SWEEPS, names=True):
    tokens, terms = models.tokens_of(corpus), corpus.telling & (names | ~corpus.is_name)
    tokens, vocabulary = tokens.keeping(terms[tokens.words]), int(terms.sum())
    sampler = Sampler(models.default_priors(len(tokens.words), vocabulary), vocabulary, seed)
    return models.labels_of(fitting.fit(sampler, tokens, sweeps))


def bare(corpus, labels):
    found = models.statements_of(labels, distinct(labels[labels >= 0]))
    return described(corpus, catalogue.blank(catalogue.TOPIC, found.shape[0]), found), found


def without_a_model(corpus):
    """Every identifier is tried as an idiom, and themes are chosen by their names alone."""
    uses = corpus.holders(np.flatnonzero(corpus.is_name & corpus.telling))
    entries = find_idioms(corpus, uses, np.ones(corpus.width, np.bool_))
    room = models.CONCERNS_A_STATEMENT * corpus.size - catalogue.members(entries, corpus).nnz
    with patch.object(themes, "cohesion", return_value=1.0):
        entries = np.concatenate([entries, themes.find_themes(corpus, uses, room)])
    found = catalogue.members(entries, corpus)
    entries = described(corpus, entries, found)
    choose_lenses(corpus, entries, found)
    return entries, found


def variants(corpus, seed):
    seeded, swept = labelled(corpus, seed, sweeps=0), labelled(corpus, seed)
    entries, found = models.draw_concerns(corpus, swept)
    children = entries["kind"] != catalogue.THEME
    return {
        "topics of words alone": bare(corpus, labelled(corpus, seed, names=False)),
        "topics, seed only": bare(corpus, seeded),
        "topics, seed and sweeps": bare(corpus, swept),
        "and rules": (entries[children], found[children]),
        "and themes (default)": (entries, found),
        "default without sweeps": models.draw_concerns(corpus, seeded),
        "no topic model": without_a_model(corpus),
    }


def stability(fits):
    """The share of one fit's best lenses that share half their statements with one of the next fit's best."""
    best = [found[(entries["lens"] > 0) & (entries["lens"] <= TOP)] for entries, found in fits]
    alike = [jaccard(first, second) for first, second in zip(best, best[1:] + best[:1], strict=True)]
    return np.mean([row_sums(each, each.data >= 0.5).astype(bool).mean() for each in alike]) if best[0].nnz else np.nan


def planted(corpus, seed):
    """Each concern is five middling words. A few files gain a statement with four of them and a word of their own."""
    generator, documents = np.random.default_rng(seed), dict(corpus.documents)
    middling = np.flatnonzero(~corpus.is_name & (corpus.frequency >= 10) & (corpus.frequency <= 40))
    concerns = generator.choice(middling, (PLANTED, 5), replace=False)
    code = [path for path, each in documents.items() if len(each.terms) and not each.statements["prose"][0]]
    for words in concerns:
        for path in generator.choice(code, max(5, round(PLANTED_SHARE * len(code))), replace=False).tolist():
            document = documents[path]
            terms = distinct(np.append(generator.choice(words, 4, replace=False), generator.choice(document.terms)))
            statement = np.zeros(1, document.statements.dtype)
            statement["size"] = len(terms)
            documents[path] = document._replace(
                statements=np.append(document.statements, statement),
                terms=np.append(document.terms, terms).astype(np.int32),
            )
    return Corpus(documents, corpus.lexicon), concerns


def share_found(entries, concerns):
    return np.mean([np.isin(entries["words"][:, :5], words).sum(axis=1).max() >= 4 for words in concerns])


def feature_scorer(corpus, file):
    """The mean best F1 of all features of 20 or more statements, of the subtle ones and of the large ones."""
    known, marked = set(), defaultdict(set)
    for path, lines in json.loads(file.read_text())["files"].items():
        for line, names in lines.items():
            known.add((path, int(line)))
            for name in names:
                marked[name].add((path, int(line)))
    features = [each for each in marked.values() if len(each) >= 20]
    large = np.array([len(each) >= 0.02 * len(known) for each in features])
    subtle = ~large & [len({path for path, _ in each}) >= 5 for each in features]
    spans = zip(corpus.file, corpus.statements["line"], corpus.statements["end_line"], strict=True)
    covered = [known & {(corpus.paths[file], at) for at in range(line, end + 1)} for file, line, end in spans]

    def scores(found):
        listed = [set().union(*(covered[each] for each in row(found, number))) for number in range(found.shape[0])]
        best = np.array([max(2 * len(each & one) / (len(each) + len(one)) for one in listed) for each in features])
        return best.mean(), best[subtle].mean(), best[large].mean()

    return scores


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--features", type=Path, metavar="FILE")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()

    corpus, seeds = Concerns.open(options.folder).read(), range(options.seeds)
    fits, found = [variants(corpus, seed) for seed in seeds], defaultdict(list)
    for seed in seeds:
        sown, concerns = planted(corpus, seed)
        for name, (entries, _) in variants(sown, seed).items():
            found[name].append(share_found(entries, concerns))
    scores = feature_scorer(corpus, options.features) if options.features else None
    print(f"{'':26}  stable planted" + ("  F1 all  subtle   large" if scores else ""))
    for name in found:
        figures = [stability([fit[name] for fit in fits]), np.mean(found[name])]
        figures += np.mean([scores(fit[name][1]) for fit in fits], axis=0).tolist() if scores else []
        print(f"{name:26}" + "".join(f"{figure:8.2f}".replace("nan", "  -") for figure in figures))


if __name__ == "__main__":
    main()

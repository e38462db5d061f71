"""Runs one of tomotopy's models on given tokens, in any Python that has tomotopy. The other topic benchmarks call it.

tomotopy 0.14.0 ignores MG-LDA's topic counts, so that model needs a Python with 0.13.0.
"""

import json
import subprocess
import sys
import time


def add_mglda_option(parser):
    parser.add_argument("--mglda-python", metavar="PYTHON", help="one with tomotopy 0.13.0; without it, no MG-LDA")


def run_peer(kind, tokens, topics, eta, sweeps, timed_sweeps=0, hidden=(), python=None):
    """`hidden` holds pairs of a file and a word. Gives seconds a sweep, leading words and the pairs' chances."""
    starts, words = tokens.starts.tolist(), [str(word) for word in tokens.words.tolist()]
    files = [
        [words[starts[each] : starts[each + 1]] for each in range(first, end) if starts[each] < starts[each + 1]]
        for first, end in zip(tokens.files[:-1], tokens.files[1:], strict=True)
    ]
    request = json.dumps([kind, files, topics, eta, sweeps, timed_sweeps, list(hidden)])
    command = [python or sys.executable, "-P", __file__]
    return json.loads(subprocess.run(command, input=request, stdout=subprocess.PIPE, text=True, check=True).stdout)


def _serve(kind, files, topics, eta, sweeps, timed_sweeps, hidden):
    import numpy as np
    import tomotopy

    if kind == "LDA":
        model = tomotopy.LDAModel(k=topics, eta=eta, seed=0)
    elif kind == "HDP":
        model = tomotopy.HDPModel(initial_k=topics, eta=eta, seed=0)
    else:
        model = tomotopy.MGLDAModel(k_g=topics // 2, k_l=topics // 2, eta_g=eta, eta_l=eta, seed=0)
        assert model.k_g + model.k_l == topics, "this tomotopy ignores MG-LDA's topic counts"
    end_of_sentence = ["."] if kind == "MG-LDA" else []
    documents = [number for number, file in enumerate(files) if file]
    for number in documents:
        model.add_doc([word for statement in files[number] for word in statement + end_of_sentence])
    model.train(sweeps, workers=1)
    start = time.perf_counter()
    if timed_sweeps:
        model.train(timed_sweeps, workers=1)
    seconds = (time.perf_counter() - start) / max(timed_sweeps, 1)

    live = [k for k in range(model.k) if model.is_live_topic(k)] if kind == "HDP" else list(range(topics))
    phi = np.array([model.get_topic_word_dist(k) for k in live])
    column = {word: number for number, word in enumerate(model.used_vocabs)}
    mixtures = {file: document.get_topic_dist()[live] for file, document in zip(documents, model.docs, strict=True)}
    # A word that only the hidden tokens hold gets what each topic gives the words that it has never seen.
    unseen = phi.min(axis=1)
    chances = [
        float(mixtures[file] @ (phi[:, column[str(word)]] if str(word) in column else unseen) / mixtures[file].sum())
        for file, word in hidden
    ]
    words = [[int(word) for word, _ in model.get_topic_words(k, top_n=5)] for k in live]
    return {"seconds": seconds, "words": words, "chances": chances, "version": tomotopy.__version__}


if __name__ == "__main__":
    print(json.dumps(_serve(*json.load(sys.stdin))))

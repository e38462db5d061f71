"""Small projects of unrelated statements, with one convention planted in them."""

import random

PLANTED = "validate_checksum(record_header, expected_digest)"
OPENING = "record_header = begin_checksum(stream)"
SERVING = "eviction_clock = evict_oldest_page(eviction_clock)\n    page_budget = evict_oldest_page(page_budget)"


def invented_words(generator, count):
    def syllable():
        return generator.choice("bdfgklmnprtvz") + generator.choice("aiou")

    return [syllable() + syllable() + syllable() for _ in range(count)]


def planted_project(planted=PLANTED, carriers=8, files=12, seed=0):
    """{path: text}. The first files, from `src/part_0.py`, hold `planted` on line 3, in function `step_N_0`.

    Line 2 starts what it finishes, and the last file defines both calls.
    """
    step = planted.partition("(")[0]
    opening = OPENING.replace("checksum", step.rpartition("_")[2])
    generator = random.Random(seed)
    words = invented_words(generator, 600)
    project = {}
    for file in range(files):
        lines = []
        for function in range(5):
            body = ["{} = {}({}, {})".format(*generator.sample(words, 4)) for _ in range(5)]
            if function == 0 and file < carriers:
                body[:1] = opening, planted
            lines += [
                f"def step_{file}_{function}({generator.choice(words)}):",
                *(f"    {each}" for each in body),
                "",
                "",
            ]
        project[f"src/part_{file}.py"] = "\n".join(lines[:-1])
    for name in (opening.split()[-1].partition("(")[0], step):
        project[f"src/part_{files - 1}.py"] += f'\n\ndef {name}(*parts):\n    """Raises if damaged. Else not."""\n'
    return project


def featured_project(carriers=8):
    """A feature at home in `src/eviction.py`, which `SERVING` serves on lines 5 and 6 of the first files."""
    project = planted_project(carriers=0)
    for file in range(carriers):
        lines = project[f"src/part_{file}.py"].split("\n")
        lines[4:4] = [f"    {SERVING}"]
        lines[7:7] = lines[1:4] * 3
        project[f"src/part_{file}.py"] = "\n".join(lines)
    body = "    # Coldest first.\n    eviction_clock += page_budget\n    evicted_pages = eviction_clock\n" * 4
    names = "evict_oldest_page", "eviction_sweep", "eviction_report"
    return project | {"src/eviction.py": "\n\n".join(f"def {name}(page_budget):\n{body}" for name in names)}

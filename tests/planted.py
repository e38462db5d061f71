"""Small projects of unrelated statements, with one convention planted in them."""

import random

PLANTED = "validate_checksum(record_header, expected_digest)"


def invented_words(generator, count):
    def syllable():
        return generator.choice("bdfgklmnprtvz") + generator.choice("aiou")

    return [syllable() + syllable() + syllable() for _ in range(count)]


def planted_project(planted=PLANTED, carriers=8, files=12, seed=0):
    """{path: text}. The first files, from `src/part_0.py`, hold `planted` on line 3, in function `step_N_0`."""
    generator = random.Random(seed)
    words = invented_words(generator, 600)
    project = {}
    for file in range(files):
        lines = []
        for function in range(5):
            body = ["{} = {}({}, {})".format(*generator.sample(words, 4)) for _ in range(5)]
            if function == 0 and file < carriers:
                body.insert(1, planted)
            lines += [
                f"def step_{file}_{function}({generator.choice(words)}):",
                *(f"    {each}" for each in body),
                "",
                "",
            ]
        project[f"src/part_{file}.py"] = "\n".join(lines[:-1])
    return project

"""`tacit completion SHELL`"""

import argparse
from importlib import import_module

from tacit.cli.main import COMMANDS, module_of
from tacit.settings.schema import AGGREGATES, ALGORITHMS, EAGERNESS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def run(arguments: argparse.Namespace) -> int:
    import shtab

    root = argparse.ArgumentParser(prog="tacit")
    root.add_argument("--version", action="store_true", help="print the version")
    parsers, groups = {"": root}, {}
    for name, summary in COMMANDS.items():
        parent, _, word = name.rpartition(" ")
        if parent not in groups:
            groups[parent] = parsers[parent].add_subparsers()
        parsers[name] = groups[parent].add_parser(word, help=summary)
        import_module(module_of(name)).add_arguments(parsers[name])
        for action in parsers[name]._actions:
            _offer_values(action)
    print(shtab.complete(root, arguments.shell))
    return 0


def _offer_values(action: argparse.Action) -> None:
    """An argument's name, or its placeholder in the help, says what to complete it with."""
    import shtab

    from tacit.rules.measures import MEASURES

    names = {"measure": list(MEASURES), "algorithm": ALGORITHMS, "aggregate": AGGREGATES, "eagerness": EAGERNESS}
    action.choices = action.choices or names.get(action.dest)
    places = {"PATH": shtab.FILE, "FILE": shtab.FILE, "DIR": shtab.DIRECTORY}
    if action.metavar in places:
        vars(action)["complete"] = places[str(action.metavar)]

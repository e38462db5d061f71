import json
from itertools import combinations
from math import inf, log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.rules.aggregators import AGGREGATORS, INFINITE, score
from tacit.rules.measures import MEASURES, Measure
from tacit.rules.miners import MINERS, Rules, mine
from tacit.rules.recommend import recommend
from tacit.rules.transactions import Transactions

histories = st.lists(st.sets(st.integers(0, 6), max_size=5), max_size=12)
queries = st.sets(st.integers(-1, 6), max_size=4)
positives = st.lists(st.floats(0.01, 0.9), min_size=1, max_size=6)
summing = pytest.mark.parametrize("aggregator", ["cg", "dcg", "hcg"])


def aggregate(aggregator, values, bound=1, neutral=0):
    ones = np.ones(len(values), int)
    measure = Measure(lambda _: np.array(values, float), neutral, bound)
    scores = score(Rules([], ones, ones, ones, ones, ones, 1), [measure], [aggregator])
    return scores.values.item(), scores.ties.item()


def ranked(history, query, *method):
    return [(each.artifact, each.score) for each in recommend(Transactions.from_sets(history, 7), list(query), *method)]


@given(histories, queries, st.sampled_from(sorted(MINERS)))
def test_miners_agree_with_their_definitions(history, query, miner):
    overlap = max((len(query & each) for each in history), default=0)
    size = {"co-change": 1, "tarmaq": overlap, "rose": len(query)}[miner]
    expected = set()
    for antecedent in combinations(sorted(query), size) if size else ():
        holders = [each for each in history if each >= set(antecedent)]
        for x in set().union(*holders) - query:
            counts = sum(x in each for each in holders), len(holders), sum(x in each for each in history)
            expected.add((antecedent, x, *counts))
    rules = mine(Transactions.from_sets(history, 7), list(query), miner)
    antecedents = [rules.antecedents[index][0] for index in rules.antecedent]
    columns = rules.consequent, rules.together, rules.antecedent_count, rules.consequent_count
    assert set(zip(antecedents, *columns, strict=True)) == expected
    assert rules.total == sum(map(bool, history))


def test_worked_aggregates():
    found = [aggregate(name, [0.2, -0.1, 0.5])[0] for name in AGGREGATORS]
    assert found == pytest.approx([0.5, 0.7, 0.5 + 0.2 / log2(3), 0.6])
    assert aggregate("hcg", [3, 2, 0.5], inf, neutral=1)[0] == 4
    assert aggregate("cg", [-0.5, -0.25])[0] == -0.25


@summing
@given(st.floats(-1, 1))
def test_a_lone_rule_keeps_its_value(aggregator, value):
    assert aggregate(aggregator, [value])[0] == pytest.approx(value)


@summing
@given(positives, st.floats(0.01, 1))
def test_a_positive_rule_raises_the_result(aggregator, values, extra):
    assert aggregate(aggregator, [*values, extra])[0] > aggregate(aggregator, values)[0]


@summing
@given(positives)
def test_neither_a_neutral_rule_nor_the_order_matters(aggregator, values):
    assert aggregate(aggregator, [0, *reversed(values)]) == aggregate(aggregator, values)


def test_at_the_bound_more_rules_win():
    assert aggregate("hcg", [1, 0.1]) > aggregate("hcg", [1])


@summing
def test_two_infinite_values_outrank_one_and_one_outranks_any_sum(aggregator):
    two, one, none = (aggregate(aggregator, values, inf) for values in ([inf, inf], [inf, 1e30], [1e30, 1e30]))
    assert two > one > none


def test_support_breaks_ties():
    history = [{0, 2}, {0}, {0}, *[{1, 3}, {1}, {1}] * 7]
    assert [artifact for artifact, _ in ranked(history, [0, 1], "tarmaq", "confidence", "max")] == [3, 2]


def test_empty_transactions_do_not_count():
    assert ranked([{0, 1}, set(), {2}, set()], [0], "rose", "support", "max") == [(1, 0.5)]
    assert ranked([{0, 1}, {2}], [0], "rose", "conviction", "max") == [(1, INFINITE)]


@given(histories, queries, *(st.sampled_from(sorted(names)) for names in (MINERS, MEASURES, AGGREGATORS)))
def test_scores_are_ordered_and_fit_json(history, query, miner, measure, aggregator):
    scores = [value for _, value in ranked(history, query, miner, measure, aggregator)]
    assert json.loads(json.dumps(scores, allow_nan=False)) == sorted(scores, reverse=True)


def test_a_recommendation_carries_its_rules():
    history = Transactions.from_sets([{0, 2}, {0}, {1, 2}], 3)
    [found] = recommend(history, [0, 1], "co-change", "confidence", "hcg")
    assert [(rule.antecedent, list(rule.shared), rule.total) for rule in found.rules] == [
        ((1,), [2], 1),
        ((0,), [0], 2),
    ]

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from score_tables import pairs
from sklearn.metrics import cohen_kappa_score

from oracy.evaluation.agreement import agreement
from oracy.evaluation.confusion import confusion_matrix, symmetry
from oracy.evaluation.true_scores import true_scores

# Layman 2014. Its text and its appendix each have a matrix called C.
A = [[7, 4, 3, 2, 1], [4, 13, 6, 3, 1], [6, 12, 31, 14, 4], [2, 6, 16, 28, 13], [0, 1, 3, 8, 11]]
B = [[7, 4, 3, 4, 1], [0, 13, 10, 9, 2], [0, 0, 31, 26, 13], [0, 0, 0, 28, 37], [0, 0, 0, 0, 11]]
C = [[2, 1, 1, 2, 1], [0, 5, 3, 2, 1], [0, 0, 8, 4, 2], [0, 0, 0, 4, 4], [0, 0, 0, 0, 5]]
C2 = [[7, 4, 3, 2, 1], [0, 13, 10, 3, 1], [0, 0, 31, 26, 10], [0, 0, 0, 28, 37], [0, 0, 0, 0, 23]]
# Xi et al. 2008. The levels are technical difficulty, 0, and 1 to 4.
TABLE_20 = np.array(
    [
        [75, 20, 2, 3, 0, 0],
        [225, 138, 3, 0, 0, 0],
        [4, 2, 47, 21, 3, 0],
        [9, 2, 66, 582, 347, 17],
        [13, 6, 10, 475, 1148, 190],
        [4, 3, 1, 52, 430, 340],
    ]
)


@pytest.mark.parametrize(
    ("matrix", "printed"),
    [
        (A, {"exact": 45.23, "kappa": 0.2791, "kappa_linear": 0.4071, "qwk_rounded": 0.5235}),
        (B, {"exact": 45.23, "kappa": 0.2946, "kappa_linear": 0.4351, "qwk_rounded": 0.5607}),
        (C, {"exact": 53.33, "qwk_rounded": 0.5121}),
        (C2, {"exact": 51.26, "kappa": 0.3689, "kappa_linear": 0.5338, "qwk_rounded": 0.6700}),
    ],
)
def test_laymans_kappas_are_reproduced(matrix, printed):
    found = agreement(*pairs(matrix))
    assert {key: round(found[key], 2 if key == "exact" else 4) for key in printed} == printed


def test_the_one_kappa_that_layman_gives_to_three_places_is_reproduced():
    assert round(agreement(*pairs(C))["kappa"], 3) == 0.415


def test_symmetry_shows_the_bias_that_kappa_hides():
    fair, generous = (symmetry(confusion_matrix(*pairs(matrix))) for matrix in (A, B))
    assert fair["p"] > 0.5
    assert (generous["under"], generous["bowker"]) == (0, 109)
    assert generous["p"] < 1e-10


def test_the_agreement_figures_of_table_20_are_reproduced():
    first, second = pairs(TABLE_20, first_level=-1)
    assert round(agreement(first, second)["exact"], 1) == 55.0
    scorable = agreement(first > 0, second > 0)
    assert (round(scorable["exact"], 1), round(scorable["kappa"], 3)) == (98.8, 0.940)
    anomalous = agreement(*pairs(TABLE_20[:2, :2]))
    assert (round(anomalous["exact"], 1), round(anomalous["kappa"], 3)) == (46.5, 0.094)


def test_each_statistic_has_its_value_by_hand():
    found = agreement([1, 2, 3, 4, np.nan], [1.4, 2.6, 3, 6, 1])
    assert found["n"] == 4
    assert (found["exact"], found["adjacent"]) == (50, 75)
    assert found["rmse"] == pytest.approx(math.sqrt(4.52 / 4))
    assert found["smd"] == pytest.approx(0.75 / math.sqrt(5 / 3))
    assert found["sd_ratio"] == pytest.approx(math.sqrt(5 / 11.47))
    assert found["pearson"] == pytest.approx(7.1 / math.sqrt(5 * 11.47))
    assert found["qwk"] == pytest.approx(2 * 7.1 / (5 + 11.47 + 4 * 0.75**2))


def test_half_points_are_levels_when_the_step_says_so():
    found = agreement([6.5, 7, 5.5], [6.6, 6.4, 6.5], step=0.5)
    assert (found["exact"], found["adjacent"]) == pytest.approx((100 / 3, 200 / 3))


def test_what_is_undefined_is_not_a_number():
    constant = agreement([1, 2, 3], [2.1, 2.1, 2.1])
    assert math.isnan(constant["pearson"]) and math.isnan(constant["sd_ratio"])
    assert constant["qwk"] == 0
    one_level = agreement([3, 3], [3, 3])
    assert math.isnan(one_level["kappa"]) and one_level["exact"] == 100


def test_prmse_by_hand_with_a_missing_second_rating():
    ratings = np.array([[1, 2], [3, 3], [5, np.nan]])
    found = true_scores(ratings, np.array([2.0, 3, 4]))
    assert found["error_variance"] == 0.25
    assert found["true_score_variance"] == pytest.approx((8.3 - 0.5) / 3.2)
    assert found["prmse"] == pytest.approx(1 - 0.15 / 2.4375)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=30))
def test_kappas_are_scikit_learns_even_where_a_level_is_unused(scores):
    human, machine = np.array([(0, 1), (6, 5), *scores]).T
    found = agreement(human, machine)
    for key, weights in (("kappa", None), ("kappa_linear", "linear"), ("qwk", "quadratic")):
        theirs = cohen_kappa_score(human, machine, labels=range(7), weights=weights)
        assert found[key] == pytest.approx(theirs, abs=1e-9)

import pytest

from sewir.evaluation.scores import ScoredPrediction, calibration, precision_by_recall

GUESSES = [
    ScoredPrediction(1.0, True),
    ScoredPrediction(0.9, True),
    ScoredPrediction(0.9, False),
    ScoredPrediction(0.2, False),
]


def test_calibration():
    expected = {"brier": (0 + 0.01 + 0.81 + 0.04) / 4, "ece": (abs(2.8 - 2) + abs(0.2 - 0)) / 4}
    assert calibration(GUESSES) == pytest.approx(expected)


def test_equal_scores_enter_the_curve_together():
    assert precision_by_recall(GUESSES, labelled=4) == [(0.25, 1), (0.5, 2 / 3), (0.5, 0.5)]

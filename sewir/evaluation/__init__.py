"""Scoring of an anonymizer on labelled data."""

from sewir.evaluation.scores import Scores
from sewir.evaluation.tasks import evaluate

__all__ = ["Scores", "evaluate"]

"""Plots of a report and of a pack's training. Only this module needs Matplotlib."""

import io
from collections.abc import Iterable

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from pydantic import BaseModel, TypeAdapter, ValidationError

from sewir.config import faults_of
from sewir.errors import ConfigurationError
from sewir.evaluation.scores import NONE, EvaluationReport, calibration, calibration_bins, precision_by_recall
from sewir.models.manifest import HISTORY_FILE
from sewir.packs.pack import MODELS, Pack

_UNIT_RANGE = (-0.02, 1.04)
_MARKERS = "osD^v"
_without_math_text = rc_context({"text.parse_math": False})  # a tag such as PRP$ is no formula


@_without_math_text
def draw_report(report: EvaluationReport) -> dict[str, bytes]:
    """Return a report's plots as PNG files, by file name."""
    figures = {}
    if report.confusion:
        figures = {"confusion-matrix.png": _confusion(report), "precision-recall.png": _precision_by_recall(report)}
    if report.total.predictions:
        figures["calibration.png"] = _calibration(report)
    return {name: _png(figure) for name, figure in figures.items()}


class EpochMetrics(BaseModel):
    """The loss and the accuracy on the training data in one epoch."""

    loss: float | None = None
    accuracy: float | None = None


History = dict[str, list[EpochMetrics]]


def read_history(pack: Pack) -> History:
    """Read a pack's history, which is empty if the pack has no such file."""
    path = pack.folder / MODELS / HISTORY_FILE
    try:
        history = TypeAdapter(History).validate_json(path.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise ConfigurationError(f"{path}: {error.strerror}") from None
    except ValidationError as error:
        raise ConfigurationError(f"{path}: {faults_of(error)[0][1]}") from None
    return {network: epochs for network, epochs in history.items() if epochs}


@_without_math_text
def draw_history(history: History, language: str) -> bytes:
    """Return a PNG file of each network's loss and accuracy by epoch."""
    figure = Figure(figsize=(1 + 3.6 * len(history), 5.6), layout="constrained")
    figure.suptitle(f"Training of the {language} pack")
    grid = figure.subplots(2, len(history), sharex="col", squeeze=False)
    for column, (network, epochs) in zip(grid.T, history.items(), strict=True):
        for axes, measure, colour in zip(column, ("loss", "accuracy"), ("C3", "C0"), strict=True):
            values = np.array([getattr(epoch, measure) for epoch in epochs], dtype=float)
            axes.plot(range(1, len(epochs) + 1), values, "o-", color=colour, markersize=4)
            axes.set_ylabel(measure)
            axes.grid(alpha=0.3)
        column[0].set_title(network)
        column[1].set_xlabel("epoch")
        column[1].xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return _png(figure)


def _confusion(report: EvaluationReport) -> Figure:
    def in_order(names: Iterable[str]) -> list[str]:
        return sorted(set(names), key=lambda name: (name == NONE, name))

    rows = in_order(labelled for labelled, _ in report.confusion)
    columns = in_order([*rows, *(found for _, found in report.confusion)])
    counts = np.array([[report.confusion[row, column] for column in columns] for row in rows])
    shares = counts / counts.sum(axis=1, keepdims=True)
    figure = Figure(figsize=(4 + 0.65 * len(columns), 2.4 + 0.5 * len(rows)), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto"), label="share of the row")
    for row, column in zip(*np.nonzero(counts), strict=True):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(float(column), float(row), f"{counts[row, column]:,}", ha="center", va="center", color=colour, size=9)
    axes.set_xticks(range(len(columns)), columns, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(rows)), rows)
    axes.set(title=f"Confusion, in {report.units}", xlabel="found", ylabel="labelled")
    return figure


def _precision_by_recall(report: EvaluationReport) -> Figure:
    figure, axes = _unit_square("Precision against recall\n(marks: as scored; lines: by threshold)", width=8.2)
    all_counts = [("all", report.total), *((name, counts) for name, counts in report.types.items() if counts.labelled)]
    for number, (name, counts) in enumerate(all_counts):
        colour = colormaps["tab10"]((number - 1) % 10) if number else "black"
        if points := precision_by_recall(counts.predictions, counts.labelled):
            axes.plot(*zip(*points, strict=True), color=colour, linewidth=1.2 if number else 2)
        scores, marker = counts.scores, _MARKERS[(number + 9) // 10 % len(_MARKERS)]
        label = f"{name} (F1 {scores['f1']:.2f})"
        axes.plot(scores["recall"], scores["precision"], marker, color=colour, label=label, zorder=3)
    axes.set(xlabel="recall", ylabel="precision")
    figure.legend(loc="outside right center", frameon=False, fontsize=9)
    return figure


def _calibration(report: EvaluationReport) -> Figure:
    scores, points = calibration(report.total.predictions), calibration_bins(report.total.predictions)
    title = f"Calibration: Brier {scores['brier']:.3f}, ECE {scores['ece']:.3f}\n(beside each bin, its size)"
    figure, axes = _unit_square(title, width=5.8)
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=1)
    axes.plot([point.mean_score for point in points], [point.accuracy for point in points], "o-")
    for score, correct, size in points:
        axes.annotate(f"{size:,}", (score, correct), xytext=(-4, 5), textcoords="offset points", ha="right", size=8)
    axes.set(xlabel="score", ylabel="share that is labelled so")
    return figure


def _unit_square(title: str, width: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, 5.6), layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlim=_UNIT_RANGE, ylim=_UNIT_RANGE)
    axes.grid(alpha=0.3)
    return figure, axes


def _png(figure: Figure) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format="png", dpi=130)
    return stream.getvalue()

"""The steps that make a pack's models, each writing its files and keeping the manifest true.

A step imports its library when it runs, so that a recipe needs only what it uses.
"""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count
from pathlib import Path
from random import Random

from sewir.anonymizer import Anonymizer
from sewir.corpora.identifiers import MarkedText
from sewir.evaluation.history import HISTORY_FILE
from sewir.models.features import Encoder
from sewir.models.manifest import MANIFEST_FILE, Calibration, Manifest, Voter, checksum, read_manifest
from sewir.models.networks import EVERYDAY_FILE, IDENTIFIERS_FILE, OWN_TAGGER, SENSITIVITY_FILE, TAGGER_FILE, Networks
from sewir.packs.pack import BEST
from sewir.training import calibration
from sewir.training.data.distillation import Lesson, add_weak_labels, doubtful, raw_lines, teach
from sewir.training.data.examples import Epochs, Report
from sewir.training.data.identifiers import IdentifierExamples
from sewir.training.data.sources import Sources
from sewir.training.data.training_data import Course
from sewir.training.everyday import everyday_words
from sewir.training.recipe import IdentifierRecipe, LessonRecipe, PretrainedVoter, Recipe, ScratchVoter

TAGGER_WEIGHTS, SENSITIVITY_WEIGHTS = "tagger.weights.h5", "sensitivity.weights.h5"
IDENTIFIERS_WEIGHTS = "identifiers.weights.h5"

Reporter = Callable[[str], Report]
"""Gives the progress report for a step."""


class Workshop:
    def __init__(
        self, recipe: Recipe, sources: Sources, models: Path, reporter: Reporter, kept: Collection[str] = ()
    ) -> None:
        """`kept` are the sections of the recipe for which the manifest goes on telling how the old models were made."""
        self.recipe, self.sources, self.models, self._reporter = recipe, sources, models, reporter
        self._listed = sources.pack.lexicon.listed
        before = read_manifest(models) if (models / MANIFEST_FILE).exists() else None
        self._kept = {name: section for name, section in before.recipe.items() if name in kept} if before else {}
        self._credits = tuple(
            {credit.name: credit for credit in (*(before.corpora if before else ()), *recipe.credits)}.values()
        )
        self.voters = list(before.voters) if before else []
        self._entity_types = before.entity_types if before else ()
        self._temperatures = dict(before.calibration.temperatures) if before else {}
        self._scale = before.calibration.sensitivity if before else (1.0, 0.0)

    def vectors(self) -> None:
        from sewir.embeddings.build import build_embeddings

        settings, report, epochs = self.recipe.vectors, self._reporter("word vectors"), count(1)
        sentences = (
            [*line.words] for text in self.sources.raw_texts(settings.texts) for line in self.sources.lines(text)
        )
        build_embeddings(
            sentences, settings, self.models, self.recipe.seed, lambda: report(next(epochs) / settings.epochs)
        )

    def lessons(self, settings: LessonRecipe) -> list[Lesson]:
        held_out = [*self.recipe.dev, *(corpus.file for corpus in self.recipe.calibration.entities)]
        lines = raw_lines(settings, held_out, self.sources, random := Random(self.recipe.seed))
        if settings.choice > 1:
            lines = doubtful(lines, settings.words, self.sources.pack.networks, random)
        if settings.teacher:
            from sewir.training.pretrained import train_teacher

            course = Course(self.recipe, self.sources, self.recipe.seed)
            read = train_teacher(settings.teacher, course, lines, self._reporter)
        else:
            read = self.sources.pack.networks_for(BEST).read
        lessons = teach(lines, read, self._reporter("lessons"))
        add_weak_labels(lessons, self.recipe, settings.verbs_of_saying, self.sources)
        return lessons

    def tagger(self, course: Course, blend: float | None = None) -> None:
        """With `blend`, it goes on from the pack's weights, and takes over that share of the change."""
        from sewir.training.scratch import export, fit, objectives

        settings, encoder, weights = self.recipe.tagger, self._encoder(), self.models / TAGGER_WEIGHTS
        network = (
            objectives.stored_tagger(settings, encoder, weights)
            if blend
            else objectives.new_tagger(settings, course, encoder)
        )
        with fit.blended(network, blend):
            self._record(
                "tagger", objectives.train_tagger(network, settings, course, encoder, self._reporter("tagger"))
            )
        export.save_weights(network, weights)
        export.export_tagger(network, self.models / TAGGER_FILE)
        if not blend:
            self.calibrate([OWN_TAGGER])

    def everyday(self) -> None:
        texts, random = self.sources.raw_texts(self.recipe.vectors.texts), Random(self.recipe.seed)
        words = everyday_words(texts, self.sources, self.networks(), random, self._reporter("everyday words"))
        (self.models / EVERYDAY_FILE).write_text("\n".join(words), encoding="utf-8", newline="\n")

    def detector(self, course: Course, blend: float | None = None) -> None:
        from sewir.training.scratch import export, fit, objectives

        settings, networks, weights = self.recipe.sensitivity, self.networks(), self.models / SENSITIVITY_WEIGHTS
        network = objectives.new_detector(course, networks, weights if blend else None)
        report = self._reporter("sensitivity")
        with fit.blended(network, blend):
            self._record("sensitivity", objectives.train_detector(network, settings, course, networks, report))
        export.save_weights(network, weights)
        export.export_detector(network, self.models / SENSITIVITY_FILE)
        if not blend:
            self.calibrate_detector()

    def identifiers(
        self, settings: IdentifierRecipe, corpora: Mapping[str, Sequence[MarkedText]], blend: float | None = None
    ) -> None:
        from sewir.training.scratch import export, fit, objectives

        encoder, weights, seed = self._encoder(), self.models / IDENTIFIERS_WEIGHTS, self.recipe.seed
        examples = IdentifierExamples(settings, corpora, self.sources, self.anonymizer(), seed)
        network = objectives.new_marker(settings, examples, encoder, seed, weights if blend else None)
        if settings.from_tagger and not blend:
            objectives.inherit(
                network, objectives.stored_tagger(self.recipe.tagger, encoder, self.models / TAGGER_WEIGHTS)
            )
        report = self._reporter("identifiers")
        with fit.blended(network, blend):
            self._record("identifiers", objectives.train_marker(network, settings, examples, encoder, report))
        export.save_weights(network, weights)
        export.export_marker(network, self.models / IDENTIFIERS_FILE)
        self._entity_types = settings.types

    def best(self, lessons: Sequence[Lesson]) -> None:
        while self.voters:
            self._temperatures.pop(file := self.voters.pop().file, None)
            (self.models / file).unlink()
        for number, settings in enumerate(self.recipe.best.voters, 1):
            seed = self.recipe.seed + number if settings.seed is None else settings.seed
            if isinstance(settings, PretrainedVoter):
                recipe = self.recipe.model_copy(update={"tagger": self.recipe.tagger.with_shares(settings.shares)})
                self._pretrained_voter(f"voter-{number}", settings, Course(recipe, self.sources, seed, lessons))
            else:
                self._scratch_voter(f"voter-{number}", settings, Course(self.recipe, self.sources, seed, lessons))
        self.calibrate(self.voters)

    def calibrate(self, voters: Sequence[Voter]) -> None:
        networks = self.networks()
        for voter in voters:
            self._temperatures[voter.file] = calibration.temperature(voter, networks, self.recipe, self.sources)

    def calibrate_detector(self) -> None:
        self._scale = 1, 0
        self._scale = calibration.sensitivity_scale(self.networks(), self.recipe, self.sources)

    def networks(self) -> Networks:
        self.write_manifest({})
        return Networks(self.models, self._listed)

    def anonymizer(self) -> Anonymizer:
        self.write_manifest({})
        return Anonymizer(language=self.sources.pack.code, packs=[self.models.parent])

    def write_manifest(self, scores: Mapping[str, dict[str, float]]) -> None:
        recipe, files = self.recipe, sorted(self.models.iterdir())
        manifest = Manifest(
            format=1,
            subwords=recipe.vectors.subwords,
            types=recipe.tagger.types,
            categories=recipe.sensitivity.categories,
            sensitive_from=recipe.sensitivity.sensitive_from,
            entity_types=self._entity_types,
            voters=tuple(self.voters),
            vote=recipe.best.vote,
            calibration=Calibration(temperatures=self._temperatures, sensitivity=self._scale),
            checksums={path.name: checksum(path) for path in files if path.name != MANIFEST_FILE},
            corpora=self._credits,
            recipe=recipe.model_dump(mode="json", exclude={"credits"}) | self._kept,
            dev_scores=dict(scores),
        )
        self._write(MANIFEST_FILE, manifest.model_dump_json(indent=1))

    def _pretrained_voter(self, name: str, settings: PretrainedVoter, course: Course) -> None:
        from sewir.training.pretrained import train_adapter

        voter = Voter(file=f"{name}.safetensors", base=settings.base, weight=settings.weight)
        self._record(name, train_adapter(settings, course, self.models / voter.file, self._reporter(name)))
        self.voters.append(voter)

    def _scratch_voter(self, name: str, settings: ScratchVoter, course: Course) -> None:
        from sewir.training.scratch import export, objectives

        encoder = self._encoder()
        network = objectives.new_tagger(settings, course, encoder)

        def add(file: str) -> None:
            export.export_tagger(network, self.models / file)
            self.voters.append(Voter(file=file, weight=settings.weight))

        def after_epoch(epoch: int) -> None:
            if epoch > settings.epochs - settings.snapshots:
                add(f"{name}-epoch-{epoch}.onnx")

        self._record(
            name, objectives.train_tagger(network, settings, course, encoder, self._reporter(name), after_epoch)
        )
        add(f"{name}.onnx")

    def _encoder(self) -> Encoder:
        return Encoder(self.models, self.recipe.vectors.subwords, self._listed)

    def _record(self, part: str, history: Epochs) -> None:
        path = self.models / HISTORY_FILE
        parts = json.loads(path.read_bytes()) if path.exists() else {}
        self._write(HISTORY_FILE, json.dumps(parts | {part: history}))

    def _write(self, name: str, text: str) -> None:
        (self.models / name).write_text(text + "\n", encoding="utf-8", newline="\n")

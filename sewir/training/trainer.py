"""The steps that make a pack's models.

Each step imports its library when it runs, so that a recipe needs only the libraries that it uses.
"""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from sewir.anonymizer import Anonymizer
from sewir.corpora import LabelledText
from sewir.corpora.identifiers import MarkedText
from sewir.errors import InputError
from sewir.files import checksum_of
from sewir.models.batch import Line
from sewir.models.decision import DECISION_FILE
from sewir.models.dictionary import write_dictionary
from sewir.models.features import Encoder
from sewir.models.manifest import HISTORY_FILE, MANIFEST_FILE, Calibration, Manifest, Voter, read_manifest
from sewir.models.networks import (
    EVERYDAY_FILE,
    IDENTIFIERS_FILE,
    OWN_TAGGER,
    SENSITIVITY_FILE,
    TAGGER_FILE,
    Networks,
    Prediction,
)
from sewir.models.story_network import STORIES_FILE
from sewir.models.vectors import normalise
from sewir.packs.pack import BEST
from sewir.training import calibration
from sewir.training.data.distillation import (
    TeacherLabels,
    add_weak_labels,
    detector_uncertainty,
    label_with_teacher,
    sample_raw_lines,
    select_uncertain,
    tagger_uncertainty,
)
from sewir.training.data.examples import EpochHistory, ProgressReporter
from sewir.training.data.generator import read_templates
from sewir.training.data.identifiers import IdentifierExamples
from sewir.training.data.sources import CorpusLoader
from sewir.training.data.training_data import TrainingData
from sewir.training.everyday import everyday_words
from sewir.training.recipe import (
    DistillationRecipe,
    IdentifierRecipe,
    PretrainedVoter,
    RawSample,
    Recipe,
    ScratchVoter,
    SensitivityLessons,
    StoryRecipe,
)

TAGGER_WEIGHTS, SENSITIVITY_WEIGHTS = "tagger.weights.h5", "sensitivity.weights.h5"
IDENTIFIERS_WEIGHTS = "identifiers.weights.h5"
_WITH_TAGGER = "dictionary", "decision"


class Trainer:
    """Trains models into the folder `models`, and keeps its manifest true.

    Given `blend`, a step starts from the pack's stored weights, and keeps that share of their change.
    """

    def __init__(
        self,
        recipe: Recipe,
        sources: CorpusLoader,
        models: Path,
        reporter: ProgressReporter,
        *,
        kept: Collection[str] = (),
    ) -> None:
        """`kept` names the recipe's sections for which the manifest keeps telling how the old models were made."""
        self.recipe, self.sources, self.models, self._reporter = recipe, sources, models, reporter
        self._listed = sources.pack.lexicon.listed
        before = read_manifest(models) if (models / MANIFEST_FILE).exists() else None
        self._kept_names = {*kept, *(_WITH_TAGGER if "tagger" in kept else ())}
        self._kept = {name: part for name, part in before.recipe.items() if name in self._kept_names} if before else {}
        self._credits = tuple(
            {credit.name: credit for credit in (*(before.corpora if before else ()), *recipe.credits)}.values()
        )
        self._voters = list(before.voters) if before else []
        self._entity_types = before.entity_types if before else ()
        self._temperatures = dict(before.calibration.temperatures) if before else {}
        self._scale = before.calibration.sensitivity if before else (1.0, 0.0)

    def train_vectors(self) -> None:
        """Train the word vectors and the SentencePiece model."""
        from sewir.embeddings.build import build_embeddings

        settings, report, epochs = self.recipe.vectors, self._reporter("word vectors"), count(1)
        sentences = (
            [*line.words] for text in self.sources.raw_texts(settings.texts) for line in self.sources.lines(text)
        )
        build_embeddings(
            sentences, settings, self.models, self.recipe.seed, lambda: report(next(epochs) / settings.epochs)
        )

    def build_dictionary(self) -> None:
        """Write the dictionary of rare ordinary words."""
        sources, settings = self.sources, self.recipe.dictionary
        words = [line for name in settings.words for line in read_templates(sources.path(name))]
        if settings.texts:
            texts, random = sources.raw_texts(settings.texts), Random(self.recipe.seed)
            words += everyday_words(texts, sources, sources.pack.networks, random, self._reporter("words"), rare=True)
        forms = normalise(sources.tokenizer.normalizer.letters(" ".join(words)).split())
        write_dictionary(self.models, set(forms) - self._encoder().vectors.ranks.keys())

    def label_raw_text(self, settings: DistillationRecipe) -> list[TeacherLabels]:
        """Label raw sentences with a newly trained teacher, or with the pack's present best tier."""
        lines = self._raw_lines(settings, lambda chunk: tagger_uncertainty(self.sources.pack.networks, chunk))
        if settings.teacher:
            from sewir.training.pretrained import train_teacher

            data = TrainingData(self.recipe, self.sources, self.recipe.seed)
            read = train_teacher(settings.teacher, data, lines, self._reporter)
        else:
            read = self.sources.pack.networks_for(BEST).predict
        teacher_labels = label_with_teacher(lines, read, self._reporter("teacher's labels"))
        add_weak_labels(teacher_labels, self.recipe, settings.verbs_of_saying, self.sources)
        return teacher_labels

    def label_raw_sensitivity(self, settings: SensitivityLessons) -> list[TeacherLabels]:
        """Label raw sentences by the vote of a newly trained teacher and the detector as it now is."""
        from sewir.training.pretrained import train_sensitivity_teacher

        networks, data = self._networks(), TrainingData(self.recipe, self.sources, self.recipe.seed)
        lines = self._raw_lines(settings, partial(detector_uncertainty, networks))
        score = train_sensitivity_teacher(settings.teacher, data, self._reporter("sensitivity teacher"))

        def read(chunk: Sequence[Line]) -> Prediction:
            own, weight = networks.predict(chunk), settings.teacher.weight
            return own._replace(sensitivity=weight * score(chunk) + (1 - weight) * own.sensitivity)

        return label_with_teacher(lines, read, self._reporter("sensitivity teacher's labels"))

    def train_tagger(self, data: TrainingData, blend: float | None = None) -> None:
        """Train and export the fast tagger. A new one is also calibrated."""
        from sewir.training.scratch import export, fit, objectives

        settings, encoder, weights = self.recipe.tagger, self._encoder(), self.models / TAGGER_WEIGHTS
        network = (
            objectives.stored_tagger(settings, encoder, weights)
            if blend
            else objectives.new_tagger(settings, data, encoder)
        )
        objective, draw = objectives.TaggerObjective(network, settings, data), partial(data.for_tagger, settings)
        with fit.blended(network, blend):
            history = fit.fit(objective, draw, encoder.encode, random=data.random, report=self._reporter("tagger"))
        self._record("tagger", history)
        export.save_weights(network, weights)
        export.export_tagger(network, self.models / TAGGER_FILE)
        if not blend:
            self._calibrate([OWN_TAGGER])

    def list_everyday_words(self) -> None:
        """Write the list of the words that the tagger mostly takes for no name."""
        texts, random = self.sources.raw_texts(self.recipe.vectors.texts), Random(self.recipe.seed)
        words = everyday_words(texts, self.sources, self._networks(), random, self._reporter("everyday words"))
        (self.models / EVERYDAY_FILE).write_text("\n".join(words), encoding="utf-8", newline="\n")

    def train_decision(self) -> None:
        """Train the name decision on the held-out texts. If there are none, the pack gets no decision of its own."""
        from sewir.training.decision import decision_examples, decision_texts, fit_decision

        (self.models / DECISION_FILE).unlink(missing_ok=True)
        recipe, router = self.recipe, self.anonymizer().pipeline.router
        texts = decision_texts(recipe, self.sources, Random(recipe.seed))
        if batches := list(decision_examples(texts, router, self.sources.pack.code)):
            fit_decision(batches, recipe).save(self.models)

    def train_detector(self, data: TrainingData, blend: float | None = None) -> None:
        """Train and export the sensitivity detector. A new one is also calibrated."""
        from sewir.training.scratch import export, fit, objectives

        settings, networks, weights = self.recipe.sensitivity, self._networks(), self.models / SENSITIVITY_WEIGHTS
        network = objectives.new_detector(data, networks, weights if blend else None)
        objective, draw = objectives.SensitivityObjective(network, settings, data), partial(data.for_detector, settings)
        encode, report = partial(objectives.encode_with_tags, networks), self._reporter("sensitivity")
        with fit.blended(network, blend):
            self._record("sensitivity", fit.fit(objective, draw, encode, random=data.random, report=report))
        export.save_weights(network, weights)
        export.export_detector(network, self.models / SENSITIVITY_FILE)
        if not blend:
            self._calibrate_detector()

    def train_identifiers(
        self, settings: IdentifierRecipe, corpora: Mapping[str, Sequence[MarkedText]], blend: float | None = None
    ) -> None:
        """Train and export the identifier network."""
        from sewir.training.scratch import export, fit, objectives

        encoder, weights, seed = self._encoder(), self.models / IDENTIFIERS_WEIGHTS, self.recipe.seed
        examples = IdentifierExamples(settings, corpora, self.sources, self.anonymizer(), seed)
        network = objectives.new_identifier_network(
            settings, examples, encoder, seed=seed, weights=weights if blend else None
        )
        if settings.from_tagger and not blend:
            tagger = objectives.stored_tagger(self.recipe.tagger, encoder, self.models / TAGGER_WEIGHTS)
            objectives.copy_tagger_weights(network, tagger)
        objective, report = objectives.IdentifierObjective(network, settings, examples), self._reporter("identifiers")
        with fit.blended(network, blend):
            history = fit.fit(objective, examples.draw, encoder.encode, random=examples.random, report=report)
        self._record("identifiers", history)
        export.save_weights(network, weights)
        export.export_identifier_network(network, self.models / IDENTIFIERS_FILE)
        self._entity_types = settings.types

    def train_stories(self, settings: StoryRecipe, stories: Sequence[LabelledText]) -> None:
        """Train the story network."""
        from sewir.training.stories import fit_stories, story_examples

        (self.models / STORIES_FILE).unlink(missing_ok=True)
        pipeline = self.anonymizer("sensitive").pipeline
        examples = list(story_examples(stories, pipeline, self.sources.pack.code))
        fit_stories(examples, settings, self.recipe.seed, self._reporter("stories")).save(self.models)

    def train_voters(self, teacher_labels: Sequence[TeacherLabels]) -> None:
        """Replace the best tier's voters with newly trained and calibrated ones."""
        while self._voters:
            self._temperatures.pop(file := self._voters.pop().file, None)
            (self.models / file).unlink()
        for number, settings in enumerate(self.recipe.best.voters, 1):
            name, seed = f"voter-{number}", self.recipe.seed + number if settings.seed is None else settings.seed
            if isinstance(settings, PretrainedVoter):
                recipe = self.recipe.model_copy(update={"tagger": self.recipe.tagger.with_shares(settings.shares)})
                self._pretrained_voter(name, settings, TrainingData(recipe, self.sources, seed, teacher_labels))
            else:
                self._scratch_voter(name, settings, TrainingData(self.recipe, self.sources, seed, teacher_labels))
        self._calibrate(self._voters)

    def anonymizer(self, policy: str = "default") -> Anonymizer:
        """Return an anonymizer that runs the models as they now are."""
        self.write_manifest({})
        return Anonymizer(policy, language=self.sources.pack.code, packs=[self.models.parent])

    def write_manifest(self, scores: Mapping[str, dict[str, float]]) -> None:
        """Write the manifest for the files that are now in the folder, with these dev scores."""
        recipe, files = self.recipe, sorted(self.models.iterdir())
        manifest = Manifest(
            format=1,
            subwords=recipe.vectors.subwords,
            types=recipe.tagger.types,
            categories=recipe.sensitivity.categories,
            sensitive_from=recipe.sensitivity.sensitive_from,
            entity_types=self._entity_types,
            voters=tuple(self._voters),
            vote=recipe.best.vote,
            calibration=Calibration(temperatures=self._temperatures, sensitivity=self._scale),
            checksums={path.name: checksum_of(path) for path in files if path.name != MANIFEST_FILE},
            corpora=self._credits,
            recipe=recipe.model_dump(mode="json", exclude={"credits", *self._kept_names}) | self._kept,
            dev_scores=dict(scores),
        )
        self._write(MANIFEST_FILE, manifest.model_dump_json(indent=1))

    def _raw_lines(
        self, settings: RawSample, uncertainty_of: Callable[[Sequence[Line]], Iterable[float]]
    ) -> list[Line]:
        recipe, random = self.recipe, Random(self.recipe.seed)
        held_out = [*recipe.dev, *recipe.calibration.sentences, *(one.file for one in recipe.calibration.entities)]
        if not (lines := sample_raw_lines(settings, held_out, self.sources, random)):
            raise InputError(f"{', '.join(settings.texts)}: every sentence is also in a dev or calibration file")
        return select_uncertain(lines, settings.words, uncertainty_of, random) if settings.choice > 1 else lines

    def _calibrate(self, voters: Sequence[Voter]) -> None:
        networks = self._networks()
        for voter in voters:
            self._temperatures[voter.file] = calibration.temperature(voter, networks, self.recipe, self.sources)

    def _calibrate_detector(self) -> None:
        self._scale = 1, 0
        self._scale = calibration.sensitivity_scale(self._networks(), self.recipe, self.sources)

    def _networks(self) -> Networks:
        self.write_manifest({})
        return Networks(self.models, self._listed)

    def _pretrained_voter(self, name: str, settings: PretrainedVoter, data: TrainingData) -> None:
        from sewir.training.pretrained import train_adapter

        voter = Voter(file=f"{name}.safetensors", base=settings.base, weight=settings.weight)
        self._record(name, train_adapter(settings, data, self.models / voter.file, self._reporter(name)))
        self._voters.append(voter)

    def _scratch_voter(self, name: str, settings: ScratchVoter, data: TrainingData) -> None:
        from sewir.training.scratch import export, fit, objectives

        encoder = self._encoder()
        network = objectives.new_tagger(settings, data, encoder)

        def add(file: str) -> None:
            export.export_tagger(network, self.models / file)
            self._voters.append(Voter(file=file, weight=settings.weight))

        def after_epoch(epoch: int) -> None:
            if epoch > settings.epochs - settings.snapshots:
                add(f"{name}-epoch-{epoch}.onnx")

        objective, draw = objectives.TaggerObjective(network, settings, data), partial(data.for_tagger, settings)
        report = self._reporter(name)
        history = fit.fit(objective, draw, encoder.encode, random=data.random, report=report, after_epoch=after_epoch)
        self._record(name, history)
        add(f"{name}.onnx")

    def _encoder(self) -> Encoder:
        return Encoder(self.models, self.recipe.vectors.subwords, self._listed)

    def _record(self, part: str, history: EpochHistory) -> None:
        """Add a network's loss and accuracy by epoch to the pack's history."""
        path = self.models / HISTORY_FILE
        parts = json.loads(path.read_bytes()) if path.exists() else {}
        self._write(HISTORY_FILE, json.dumps(parts | {part: history}))

    def _write(self, name: str, text: str) -> None:
        (self.models / name).write_text(text + "\n", encoding="utf-8", newline="\n")

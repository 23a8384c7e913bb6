"""Fine-tuning of a pack on a user's labelled files, without the corpora that it was built from."""

from collections.abc import Iterable, Sequence
from math import ceil
from pathlib import Path

from pydantic import ValidationError

from sewir.corpora import LabelledSentence, LabelledText, is_benchmark, is_sensitivity, read_entities, read_sentences
from sewir.corpora.identifiers import MarkedText, read_marked
from sewir.errors import ConfigurationError, InputError
from sewir.evaluation.tasks import choose_types
from sewir.models.manifest import Credit
from sewir.packs.pack import MODELS, Pack
from sewir.training.build import check_target, draft_pack
from sewir.training.data.examples import ProgressReporter
from sewir.training.data.sources import PACK_PREFIX, CorpusLoader
from sewir.training.data.training_data import TrainingData
from sewir.training.recipe import EntityCorpus, NamePool, Recipe
from sewir.training.trainer import Trainer

_OWN_FILES = Credit(name="Further labelled files", licence="as their owner sets", credit="their owner")
_MIN_EPOCH_SENTENCES = 500  # so that the pack's templates don't drown a small file
_MIN_EPOCH_WORDS = 10_000  # for the identifier network, which would otherwise see a small file in a step or two


def resume_pack(
    pack: Pack, files: Sequence[Path], *, target: Path, epochs: int, blend: float, reporter: ProgressReporter
) -> None:
    """Fine-tune a pack into the folder `target`. Its own templates are mixed in, so that it forgets less."""
    if target.resolve() == pack.folder.resolve():
        raise ConfigurationError(f"{target} is the pack to start from: name a new or empty folder")
    check_target(pack.folder, target)
    sources, manifest = CorpusLoader(pack, pack.folder), pack.networks.manifest
    sensitivity_files = [file for file in files if is_sensitivity(file)]
    sensitivity_sentences: list[LabelledSentence] = []
    for file in sensitivity_files:
        sensitivity_sentences += (sentences_of_file := read_sentences(file))
        _check_script(file, (sentence.text for sentence in sentences_of_file), pack)
    corpora = [_corpus(file, manifest.types, sources) for file in files if file not in sensitivity_files]
    try:
        before = Recipe.model_validate(manifest.recipe | {"credits": [_OWN_FILES]})
    except ValidationError:
        raise ConfigurationError(f"{pack.folder}: its manifest has no recipe that tells its networks' shape") from None
    recipe = _fine_tuning_recipe(before, [corpus for corpus, _ in corpora], epochs, pack)
    sentences = {corpus.file: texts for corpus, texts in corpora}
    repeats = ceil(_MIN_EPOCH_SENTENCES / (len(sensitivity_sentences) or 1))
    data = TrainingData(
        recipe, sources, recipe.seed, corpora=sentences, sensitivity_sentences=sensitivity_sentences * repeats
    )
    marked = _marked(files, manifest.entity_types)
    with draft_pack(pack.folder, target, with_models=True) as draft:
        trainer = Trainer(recipe, sources, draft / MODELS, reporter, kept=manifest.recipe.keys())
        if corpora:
            trainer.train_tagger(data, blend)
        if sensitivity_sentences:
            trainer.train_detector(data, blend)
        if marked and recipe.identifiers:
            settings = recipe.identifiers.model_copy(update={"corpora": tuple(corpus for corpus, _ in marked)})
            trainer.train_identifiers(settings, {corpus.file: texts for corpus, texts in marked}, blend)
        trainer.write_manifest({})


def _corpus(file: Path, types: Sequence[str], sources: CorpusLoader) -> tuple[EntityCorpus, list[LabelledText]]:
    texts = read_entities(file)
    _check_script(file, (text.text for text in texts), sources.pack)
    if not (corpus := _corpus_settings(file, texts, types)).tags:
        raise InputError(f"{file} labels none of the pack's types: {', '.join(types)}")
    sentences = sources.prepare(texts, corpus, are_documents=True)
    return corpus.model_copy(update={"share": max(1, _MIN_EPOCH_SENTENCES / len(sentences))}), sentences


def _marked(files: Iterable[Path], types: Sequence[str]) -> list[tuple[EntityCorpus, list[MarkedText]]]:
    """Return the files that say what is to be masked, if the pack has an identifier network."""
    read = ((file, read_marked(file)) for file in files if types and is_benchmark(file))
    marked = [(file, texts) for file, texts in read if any(text.markings for text in texts)]
    words = sum(len(text.text.split()) for _, texts in marked for text in texts)
    repeated = {"share": max(1, _MIN_EPOCH_WORDS / (words or 1))}
    return [(_corpus_settings(file, texts, types).model_copy(update=repeated), texts) for file, texts in marked]


def _corpus_settings(file: Path, texts: Iterable[LabelledText | MarkedText], types: Sequence[str]) -> EntityCorpus:
    """Infer a file's tag mapping. A type that it never labels may be anywhere, and an unknown tag may be anything."""
    tags = {label.tag for text in texts for label in text.labels}
    type_of = choose_types(tags, (), file).type_of if tags else {}
    of_tag: dict[str, tuple[str, ...]] = {tag: (kind,) for tag, kind in type_of.items() if kind in types}
    untagged = tuple(kind for kind in types if (kind,) not in of_tag.values())
    return EntityCorpus(file=str(file), tags=of_tag, untagged=untagged)


def _check_script(file: Path, texts: Iterable[str], pack: Pack) -> None:
    text = "".join(texts)
    if 2 * len(pack.letter.findall(text)) <= sum(map(str.isalpha, text)):
        raise InputError(f"{file} has too little text in the {pack.script.name} script of the pack {pack.code}")


def _fine_tuning_recipe(before: Recipe, corpora: list[EntityCorpus], epochs: int, pack: Pack) -> Recipe:
    """Return the pack's recipe with a low learning rate, and with no files but the user's and the pack's own."""

    def listed(name: str) -> tuple[NamePool, ...]:
        file = f"lists/{name}.txt"
        return (NamePool(file=PACK_PREFIX + file),) if (pack.folder / file).exists() else ()

    fine_tuning = {"batch_tokens": 800, "learning_rate": 0.001, "epochs": epochs, "lesson_share": 0}
    augment = before.tagger.augment.model_copy(
        update={"names": listed("names"), "places": listed("places"), "things": ()}
    )
    templates = before.tagger.templates
    if templates and not templates.file.startswith(PACK_PREFIX):
        templates = None
    sentences = before.sensitivity.templates if (before.sensitivity.templates or "").startswith(PACK_PREFIX) else None
    of_tagger = {
        "corpora": tuple(corpora),
        "augment": augment,
        "templates": templates and templates.model_copy(update={"share": 1}),
    }
    return before.model_copy(
        update={
            "identifiers": before.identifiers and before.identifiers.model_copy(update=fine_tuning),
            "tagger": before.tagger.model_copy(update=fine_tuning | of_tagger),
            "sensitivity": before.sensitivity.model_copy(
                update=fine_tuning | {"templates": sentences, "template_share": 0.5}
            ),
        }
    )

import tomllib

import pytest

from sewir.config import load_yaml
from sewir.models.language_id import language_identifier
from sewir.packs.pack import load_packs
from sewir.training.language_id import LanguageRecipe
from sewir.training.recipe import Recipe, load_recipe, pack_folder_of


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ("tagger:\n  family: lstm", b"line 3: tagger.family"),
        ("tagger: {family: transformer, units: 6}", b"a multiple of twice its heads"),
        ("sensitivity: {corpora: none}", b"corpora: Field required"),
        ("best: {voters: [{family: pretrained, epochs: 1}]}", b"base: Field required"),
        (
            "identifiers: {types: [PERSON], from_tagger: true, epochs: 1, word_units: 3, units: 3,\n"
            "  corpora: [{file: absent.json, tags: {}}]}",
            b"`word_units` must be the tagger's",
        ),
    ],
)
def test_a_mistake_in_a_recipe_that_extends_another_is_named(sewir, pack, changes, fault):
    (pack / "ours.yaml").write_text(f"extends: recipe.yaml\n{changes}\n", encoding="utf-8")
    done = sewir("train", "pack/ours.yaml", "corpora")
    assert (done.returncode, fault in done.stderr) == (1, True)


def test_the_shipped_recipes_are_sound(root):
    recipes = [*root.glob("langs/*/recipe.yaml"), *root.glob("langs/*/recipes/*.yaml")]
    recipes.remove(of_languages := root / "langs/language_id/recipe.yaml")
    classes = load_yaml(of_languages, LanguageRecipe).classes
    assert [language.code for language in classes] == [language.code for language in language_identifier().languages]
    assert {pack_folder_of(path).name for path in recipes} == {"amharic", "english"}
    assert all(load_recipe(path).tagger.corpora for path in recipes)


@pytest.mark.parametrize("pack", load_packs().values())
def test_the_wheel_has_the_templates_that_fine_tuning_reads(root, pack):
    shipped = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-data"]
    recipe = Recipe.model_validate(pack.networks.manifest.recipe)
    for name in (recipe.tagger.templates.file, recipe.sensitivity.templates):
        assert name.replace("pack:", "*/") in shipped["sewir.langs"]

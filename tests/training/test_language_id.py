from random import Random

from sewir.models.language_id import MODEL_FILE, LanguageIdentifier
from sewir.training.language_id import train

RECIPE = """
format: 1
epochs: 5
classes:
  - {code: none, name: no language, foreign: false, name_lists: 300, texts: []}
  - {code: aa, name: A, foreign: false, texts: [{files: [a.txt], examples: 300, without: zuzu}]}
  - {code: bb, name: B, texts: [{files: [b.txt], examples: 300, has_names: true}]}
  - {code: am-Latn, name: C, texts: [{files: [c.txt], examples: 300, romanize: am, mixed_with: aa}]}
names: [names.tsv]
spellings: {consonants: {k: "k, q"}, orders: [e, u, i, a, e, _, o, ua]}
"""


def test_a_recipe_gives_an_identifier_that_tells_its_languages_apart(tmp_path):
    random = Random(1)
    for name, syllables in (("a", ["ta", "ti", "pa"]), ("b", ["zu", "vo", "xu"]), ("c", ["ሰላ", "ም", "ነው"])):
        lines = (" ".join("".join(random.choices(syllables, k=3)) for _ in range(8)) for _ in range(50))
        (tmp_path / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "names.tsv").write_text("name\nQuennell\nGarroway\n", encoding="utf-8")
    (tmp_path / "recipe.yaml").write_text(RECIPE, encoding="utf-8")
    train(tmp_path / "recipe.yaml", tmp_path)
    identifier = LanguageIdentifier(tmp_path / MODEL_FILE)
    best = identifier.scores(["Garroway", "tatipati", "zuvoxuzu", "selamnew"]).argmax(axis=1)
    assert [identifier.languages[index].code for index in best] == ["none", "aa", "bb", "am-Latn"]

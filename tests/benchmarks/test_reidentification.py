import json
import runpy

import pytest

pytestmark = pytest.mark.heavy


def test_every_built_in_policy_gets_a_row_and_a_mark(root, tmp_path):
    script = runpy.run_path(str(root / "benchmarks" / "reidentification.py"))
    jobs = dict(
        zip(
            ["Almaz Kebede", "Owen Tarrant", "Hirut Lemma", "Neil Ormerod", "Dawit Wako"],
            ["pilot", "nurse", "baker", "tailor", "farmer"],
            strict=True,
        )
    )
    table, texts = tmp_path / "people.tsv", tmp_path / "texts.jsonl"
    table.write_text("name\tjob\n" + "".join(f"{name}\t{job}\n" for name, job in jobs.items()), encoding="utf-8")
    lines = [json.dumps({"name": name, "text": f"{name} is a {job}."}) for name, job in jobs.items()]
    texts.write_text("\n".join(lines), encoding="utf-8")
    _, rows = script["measure"]([table], texts, None, False)
    shares = {row.policy: row.by_graph for row in rows}
    assert shares.keys() > {path.stem for path in (root / "rules" / "policies").iterdir()}
    assert (shares["default"], shares["k-anonymity"]) == (1, 1 / len(jobs))
    script["plot"](rows, tmp_path / "plot.svg")
    assert "k-anonymity, random" in (tmp_path / "plot.svg").read_text(encoding="utf-8")

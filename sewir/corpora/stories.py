"""The reader for stories that are labelled as annotation_guidelines/stories.md says."""

import re
from pathlib import Path

from sewir.corpora.identifiers import inline_documents
from sewir.corpora.labels import Label, LabelledText
from sewir.errors import InputError
from sewir.models.story_network import ROLES

FACT, LEADS = "fact", ("place", "organization", "age")

_LABEL = re.compile(r"\[(?P<words>[^\[\]|]+)\|(?P<number>[0-9]*) ?(?P<tag>\w*)\]|\{(?P<facts>[0-9]+(?:, ?[0-9]+)*)\}")


def read_stories(path: Path) -> list[LabelledText]:
    """Read stories with inline labels.

    A person's tag has the role and the number, as in `patient/1`. The last character of a fact has the tag `fact/1`.
    """
    return [_story(document, f"{path}, story {number}") for number, document in enumerate(inline_documents(path), 1)]


def named_entities(story: LabelledText) -> LabelledText:
    """Return a story without its facts, and with the tag `person` for every role."""
    labels = (label for label in story.labels if not label.tag.startswith(FACT))
    return story._replace(labels=[label if label.tag in LEADS else label._replace(tag="person") for label in labels])


def _story(marked_up: str, where: str) -> LabelledText:
    roles = {match["number"]: match["tag"] for match in _LABEL.finditer(marked_up) if match["tag"]}
    labels, shift = [], 0
    for match in _LABEL.finditer(marked_up):
        start, words, number = match.start() - shift, match["words"] or "", match["number"]
        if match["facts"]:
            labels += [Label(start - 1, start, f"{FACT}/{person.strip()}") for person in match["facts"].split(",")]
        elif roles.get(number) in ROLES if number else match["tag"] in LEADS:
            labels.append(Label(start, start + len(words), f"{roles[number]}/{number}" if number else match["tag"]))
        else:
            raise InputError(f"{where}: a label has neither a person's role nor one of {', '.join(LEADS)}")
        shift += len(match[0]) - len(words)
    return LabelledText(_LABEL.sub(lambda match: match["words"] or "", marked_up), labels)

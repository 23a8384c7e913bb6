"""All that a policy may ask about a document's entities. Each answer is worked out when it is first needed."""

from collections.abc import Sequence
from functools import cached_property

from sewir.assess import legal
from sewir.assess.confidential import Confidential, confidential_spans
from sewir.assess.identifiers import Rating, rate_entities
from sewir.assess.judges import judges
from sewir.assess.sentences import assess_sentences
from sewir.assess.unnamed import unnamed_persons
from sewir.detect.detector import Detection
from sewir.detect.mention import Cover
from sewir.detect.profile import Profile
from sewir.link.linker import Linking
from sewir.route.document import Document
from sewir.values import Sentence


class Assessment:
    def __init__(
        self,
        document: Document,
        detection: Detection,
        profile: Profile | None,
        linking: Linking,
        sensitive_from: float | None,
    ) -> None:
        self.document, self.detection, self.profile, self.linking = document, detection, profile, linking
        self._sensitive_from = sensitive_from

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.some_sentences(range(len(self.document.sentences)))

    def some_sentences(self, numbers: Sequence[int]) -> list[Sentence]:
        return assess_sentences(
            self.document, self.detection.readings, self.linking.links, self._sensitive_from, numbers
        )

    @cached_property
    def unnamed(self) -> set[int]:
        return unnamed_persons(self.document, self.linking.links)

    @cached_property
    def ratings(self) -> dict[int, Rating]:
        return rate_entities(self.document, self.profile, self.linking.links) if self.profile else {}

    @cached_property
    def confidential(self) -> list[Confidential]:
        return confidential_spans(self.document, self.profile, self.sentences) if self.profile else []

    @cached_property
    def judges(self) -> set[int]:
        return judges(self.document, self.linking.links)

    @cached_property
    def statutes(self) -> Cover:
        return legal.statutes(self.document)

    @cached_property
    def precedents(self) -> Cover:
        return legal.precedents(self.document, self.linking.links)

    @cached_property
    def own_number(self) -> int | None:
        return legal.own_number(self.document, self.linking.links)

"""Says whom a document protects and what leads to them, by what its stories tell of each person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from sewir.models.story_network import PROTECTED_ROLES, ROLES, StoryReading
from sewir.packs.pack import Pack, packs_declaring
from sewir.policy.assessment import Assessment
from sewir.policy.cues import WHOLE_WORD, cue_pattern, line_around
from sewir.policy.policy import Policy
from sewir.policy.story import LEAD_TYPES, Story, Tie, stories_of
from sewir.policy.story_inputs import QUOTES, StoryInputs
from sewir.text.gazetteer import gazetteer_of
from sewir.text.layers import Link, Verdict
from sewir.values import CATEGORIES, DATE_TIME, NRP, PERSON

SENSITIVE, NOT_SENSITIVE = "sensitive sentence", "no sensitive sentence"

_PERSON_FROM, _LEAD_FROM, _FACT_FROM, _SURE = 0.25, 0.25, 0.15, 0.5
_PUBLIC, _NO_PERSON = ROLES.index("public"), ROLES.index("none")
_REACH = 2  # sentences after a person's mention, in which a phone number is still theirs
_BESIDE = 3  # tokens


class Protection:
    """The protected persons of a linked document, and what leads to them."""

    def __init__(self, policy: Policy, assessment: Assessment, demanded: Iterable[int]) -> None:
        """`demanded` are the persons who are protected whatever the document tells of them."""
        self._policy, self._assessment, self._doc = policy, assessment, assessment.doc
        # Each table gives the `detail` of a verdict, by entity or by sentence.
        self._persons, self._leads = dict.fromkeys(demanded, ""), dict[int, str]()
        self._kept, self._sentences, self._following = dict[int, str](), dict[int, str](), dict[int, str]()
        self._counts_all = policy.sensitive_from is None and set(policy.categories) == set(CATEGORIES)
        for story in stories_of(self._doc):
            self._read(story)

    def verdict(self, link: Link) -> Verdict | None:
        """Return the verdict on a mention, or `None` if only its sentence's sensitivity can decide."""
        doc, (start, end, kind, _, _), entity = self._doc, link.mention, link.entity
        detail = self._persons.get(entity)
        if detail is None and kind in LEAD_TYPES:
            if gazetteer_of(tuple(doc.packs)).is_well_known(doc.words(start, end)):
                return Verdict(False, NOT_SENSITIVE, "well known")
            detail = self._leads.get(entity)
        elif detail is None and kind not in (PERSON, NRP, DATE_TIME):
            sentence = doc.sentence_at(start)
            # A link that only follows a story is mostly the outlet's.
            detail = self._sentences.get(sentence, None if kind == "URL" else self._following.get(sentence))
        if detail is not None:
            return Verdict(True, SENSITIVE, detail)
        is_settled = kind in (PERSON, NRP) or (kind in LEAD_TYPES and entity in self._kept)
        return Verdict(False, NOT_SENSITIVE, self._kept.get(entity, "")) if is_settled else None

    def _read(self, story: Story) -> None:
        numbers = self._assessment.sensitive_among(story.sentences, frozenset(self._policy.categories))
        sensitive = {number - story.sentences.start for number in numbers}
        inputs, networks = StoryInputs(story), {pack: pack.story_network for pack in story.packs()}
        readings = {pack: network.read(inputs.for_pack(pack)) for pack, network in networks.items() if network}
        if not self._doc.has_only:
            for pack, reading in readings.items():
                self._protect_subjects(story, pack, reading, sensitive)
            for sentence, ties in groupby(enumerate(story.ties), lambda numbered: numbered[1].sentence):
                if sentence in sensitive:
                    pack = self._doc.sentence_packs[story.sentences[sentence]]
                    for person in list(self._candidates(story, readings.get(pack), dict(ties))):
                        self._protect(story, person, "possible subject", sentence)
        for_unnamed = not self._doc.has_only and (self._counts_all or bool(sensitive))
        for pack, reading in readings.items():
            self._hide_leads(story, pack, reading, for_unnamed=for_unnamed)
        self._note_sentences(story)

    def _protect_subjects(self, story: Story, pack: Pack, reading: StoryReading, sensitive: set[int]) -> None:
        """Protect those whom the network picks. If the policy counts only some facts, one of those must be theirs."""
        policy, facts = self._policy, defaultdict[int, list[tuple[float, int]]](list)
        for tie, probability in zip(story.ties, reading.facts.tolist(), strict=True):
            if self._counts_all or tie.sentence in sensitive:
                facts[tie.person].append((probability, tie.sentence))
        for person in story.entities_read_by(pack, (PERSON,)):
            role = PROTECTED_ROLES[reading.roles[person, : len(PROTECTED_ROLES)].argmax()]
            probability, sentence = max(facts[person], default=(-1, 0))
            is_told = probability >= (0 if self._counts_all or role == "relative" else _FACT_FROM)
            least = _PERSON_FROM if sensitive else _SURE
            if reading.hidden[person] >= least and is_told and (policy.hide_unnamed or role != "source"):
                self._protect(story, person, role, sentence)
            else:
                self._kept.setdefault(story.entities[person], "public" if _is_public(reading, person) else "")

    def _candidates(self, story: Story, reading: StoryReading | None, ties: dict[int, Tie]) -> Iterator[int]:
        """Yield the private persons whom a sensitive sentence may be about, unless it is known whom it is about.

        They are its own persons and its speaker or, if it has neither, the persons around it. Any of those may be
        the "I" of a letter.
        """
        sentence = next(iter(ties.values())).sentence
        own = {n: tie for n, tie in ties.items() if tie.is_speaker or story.mentions[tie.mention].sentence == sentence}
        is_the_writers = self._is_in_first_person(story.sentences[sentence])
        if is_the_writers or not reading:
            private = [n for n, tie in ties.items() if not self._has_office(story, tie.person)]
            is_settled = own.keys() & private and not is_the_writers
            yield from (ties[n].person for n in ([*own] if is_settled else [*own, *private]))
            return
        is_fact, is_about_unnamed = reading.sensitive[sentence] >= _SURE
        facts = [reading.facts[index] for index, tie in ties.items() if story.entities[tie.person] in self._persons]
        is_nobodys = is_fact and not is_about_unnamed and not facts
        if max(facts, default=0) >= _SURE or not (own or is_nobodys):
            return
        for index, tie in (own or ties).items():
            is_person = tie.is_speaker or reading.roles[tie.person, _NO_PERSON] < _SURE
            # An official too may be ill, and then the fact has no other owner.
            is_last_resort = is_nobodys and bool(own) and reading.facts[index] >= _FACT_FROM
            if is_person and (is_last_resort or not _is_public(reading, tie.person)):
                yield tie.person

    def _is_in_first_person(self, sentence: int) -> bool:
        """Tell whether a sentence says "I", on a line that quotes nobody, and outside a conversation."""
        doc = self._doc
        (start, end), pack = doc.span(doc.sentences[sentence]), doc.sentence_packs[sentence]
        before, after = line_around(doc.text, start, end)
        says_i = cue_pattern(pack, pack.word_lists.first_person, WHOLE_WORD).search(doc.text, start, end)
        return bool(says_i) and not doc.turns and QUOTES.isdisjoint(before + doc.text[start:end] + after)

    def _has_office(self, story: Story, person: int) -> bool:
        """Tell whether the word for a public office stands before a person's name, with only titles between."""
        doc = self._doc
        packs = packs_declaring(lambda pack: pack.word_lists.offices, doc.packs)
        offices = [cue_pattern(pack, pack.word_lists.offices) for pack in packs]
        for start in (doc.links[mention.link].mention.start for mention in story.mentions if mention.entity == person):
            first = doc.tokens.touching(start, start + 1).start
            for index in reversed(range(max(first - _BESIDE, doc.sentences[doc.sentence_at(start)].start), first)):
                if any(office.fullmatch(doc.forms[index]) for office in offices):
                    return True
                if (pack := doc.owners[index]) and doc.forms[index] not in pack.lexicon.titles_and_ranks:
                    break
        return False

    def _protect(self, story: Story, person: int, role: str, sentence: int) -> None:
        doc, entity = self._doc, story.entities[person]
        if not self._persons.get(entity):
            start, _ = doc.view.original_span(*doc.span(doc.sentences[story.sentences[sentence]]))
            self._persons[entity] = f"{role}, from {doc.layout.undivided.place_at(start).partition(', column')[0]}"

    def _hide_leads(self, story: Story, pack: Pack, reading: StoryReading, *, for_unnamed: bool) -> None:
        """Hide what the network ties to a protected person, and with `for_unnamed` also to one without a name."""
        owners, rivals = dict[int, tuple[float, str]](), defaultdict[int, float](float)
        for pair, probability in zip(story.pairs, reading.leads.tolist(), strict=True):
            lead, person = story.mentions[pair.mention].entity, story.entities[story.mentions[pair.person].entity]
            if person in self._persons:
                owners[lead] = max(owners.get(lead, (0, "")), (probability, self._persons[person]))
            elif self._doc.has_only and story.mentions[pair.person].sentence == story.mentions[pair.mention].sentence:
                rivals[lead] = max(rivals[lead], probability)
        for lead in story.entities_read_by(pack, LEAD_TYPES):
            probability, owner = owners.get(lead, (0, ""))
            if probability >= max(_LEAD_FROM, rivals[lead]):
                self._leads.setdefault(story.entities[lead], _leads_to(owner))
            elif for_unnamed and reading.hidden[lead] >= _LEAD_FROM:
                self._leads.setdefault(story.entities[lead], _leads_to(""))
            else:
                self._kept.setdefault(story.entities[lead], "")

    def _note_sentences(self, story: Story) -> None:
        """Note the sentences that name a protected person, are said by one, or go on about one."""
        for tie in story.ties:
            distance = tie.sentence - story.mentions[tie.mention].sentence
            is_own = distance == 0 or tie.is_speaker
            goes_on = tie.rank == 0 and 0 < distance <= _REACH and tie.sentence not in story.named_in
            detail = self._persons.get(story.entities[tie.person])
            if detail is not None and (is_own or goes_on):
                noted = self._sentences if is_own else self._following
                noted.setdefault(story.sentences[tie.sentence], _leads_to(detail))


def _is_public(reading: StoryReading, person: int) -> bool:
    return bool(reading.roles[person, _PUBLIC] >= _SURE)


def _leads_to(detail: str) -> str:
    return f"leads to: {detail or 'a protected person'}"

"""Tells a person's name from the other things that stand for an author or a sender."""

import re

_FIELD = re.compile(r"(?i)(?:\w+[.:])?(?:authors?|creator|contributors?|changedby|last-?author|byl)")
_NOBODY = re.compile(
    r"(?i)@|//|^[^a-z\x80-\U0010ffff]*$|\b(?:admin\w*|user|owner|unknown|anonymous|staff|team|office|support|info"
    r"|no-?reply|recipients|of|the|and|court|ministry|department|bureau|agency|authority|bank|university)\b"
    r"|ሚኒስቴር|ቢሮ|ባንክ|ጽ/ቤት|ፍርድ ቤት|ኤጀንሲ|ዩኒቨርሲቲ"
)


def is_author_field(name: str) -> bool:
    return bool(_FIELD.fullmatch(name))


def is_person(name: str) -> bool:
    """The models still read any other. Taken for a person, "Support Team" would go wherever its words stand."""
    return not _NOBODY.search(name)

"""Tells a person's name from the other things that stand for an author or a sender."""

import re

_FIELD = re.compile(r"(?i)(?:\w+[.:])?(?:authors?|creator|contributors?|changedby|last-?author|byl)")
_NOBODY = re.compile(
    r"(?i)@|//|^[^a-z\x80-\U0010ffff]*$|\b(?:admin\w*|users?|owner|authors?|unknown|anonymous|guest|reviewer|staff|team"
    r"|office|support|info|no-?reply|recipients|customer|client|account|secretary|of|the|and|court|ministry|department"
    r"|bureau|agency|authority|bank|university|legal|federal|microsoft|windows|word|excel|python|apache|openpyxl|aspose"
    r"|pc|hp|dell|lenovo|toshiba|acer|computer|laptop|desktop|mail|mailer|postmaster|system)\b"
    r"|ሚኒስቴር|ቢሮ|ባንክ|ጽ/ቤት|ፍርድ ቤት|ኤጀንሲ|ዩኒቨርሲቲ"
)


def is_author_field(name: str) -> bool:
    return bool(_FIELD.fullmatch(name))


def is_person(name: str) -> bool:
    """The models still read any other. Taken for a person, "Support Team" would go wherever its words stand."""
    return not _NOBODY.search(name)

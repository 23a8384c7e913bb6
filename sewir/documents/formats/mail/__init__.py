"""Reads e-mail, and puts it together anew from the parts and headers that are understood."""

import re
from collections.abc import Callable, Sequence
from email.utils import encode_rfc2231, quote
from typing import BinaryIO
from urllib.parse import unquote

from sewir.documents.formats.html import add_html, decode_page
from sewir.documents.formats.kinds import BY_SUFFIX, Kind
from sewir.documents.formats.mail import mime
from sewir.documents.formats.mail.bodies import add_card, add_plain, without_technical_headers
from sewir.documents.formats.mail.headers import REPORT_TYPES, MailHeaders, decoded, read_report
from sewir.documents.formats.mail.mime import MailPart
from sewir.documents.formats.markup.document import FileContents, MarkupText
from sewir.documents.formats.markup.identifiers import IdentifierMatcher
from sewir.documents.formats.markup.links import as_words, suffix_of
from sewir.documents.formats.source import ReadOptions
from sewir.encoding import charset_of
from sewir.errors import InputError
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment
from sewir.values import Note

_MOST_BYTES = 200_000_000

_Render = Callable[[Changes, IdentifierMatcher], bytes]
_DEEPEST = 40
_MOST_PARTS = 5_000
_MULTIPARTS = ("multipart/alternative", "multipart/related", "multipart/mixed")
_REPORT = "multipart/report"
_MESSAGES = ("message/rfc822", "message/global")
_HEADERS_ALONE = ("text/rfc822-headers", "message/rfc822-headers", "message/global-headers")
_CARDS = {".ics": "text/calendar", ".vcf": "text/vcard"}
_CARD_TYPES = (*_CARDS.values(), "text/x-vcard", "text/directory", "application/ics")
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pkcs7-signature|pgp-signature|pgp-keys)")
_SEALED = re.compile(r"multipart/encrypted|application/(?:x-)?(?:pkcs7-mime|pgp-encrypted|microsoft-rpmsg-message)")
_MEDIA_TYPE = re.compile(r"(?:text|image|audio|video|application)/[a-z0-9.+-]{1,80}")
_CONTENT_LINK = re.compile(r"""(?i)\bcid:([^\s"'<>()\]]+)""")
_REMOVED = b"[An attachment was removed.]\n"


class MailFile:
    """An e-mail with its attachments."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._has_returns = data[: data.find(b"\n")].endswith(b"\r")
        self._contents = FileContents(options)
        self._render = _PartReader(self._contents).read(MailPart.parse_message(data, options.name))

    @property
    def segments(self) -> Sequence[Segment]:
        """The segments of the headers, bodies and attachments."""
        return self._contents.segments

    @property
    def notes(self) -> Sequence[Note]:
        """What was removed or needs a person's check."""
        return self._contents.notes

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the message with its changes, and with the line ends that it came with."""
        data = self._render(changes, IdentifierMatcher(self.segments, changes, self._contents.options.packs))
        stream.write(data.replace(b"\n", b"\r\n") if self._has_returns else data)


def read(stream: BinaryIO, options: ReadOptions) -> MailFile:
    """Read an e-mail."""
    if len(data := stream.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise InputError(f"{options.name} is larger than {_MOST_BYTES // 10**6} MB: detach its largest files")
    return MailFile(data, options)


class _PartReader:
    """A walk over a message's parts. Each method adds a part's segments, and returns the function that writes it."""

    def __init__(self, contents: FileContents) -> None:
        self._contents = contents
        self._count = 0
        self._ids: dict[str, str] = {}

    def read(self, message: MailPart, depth: int = 0) -> _Render:
        headers = MailHeaders(message, self._contents, f"headers in part {self._count}" if depth else "headers")
        body = self._part(message, depth)
        return lambda changes, identifiers: (
            headers.written(changes) + b"MIME-Version: 1.0\n" + body(changes, identifiers)
        )

    def _part(self, part: MailPart, depth: int, *, is_returned: bool = False) -> _Render:
        self._count += 1
        if depth > _DEEPEST or self._count > _MOST_PARTS:
            limits = f"more than {_MOST_PARTS:,} parts, or parts nested more than {_DEEPEST} deep"
            raise InputError(f"{part.file} has {limits}: save its attachments as files of their own")
        kind, place = part.headers.get_content_type(), f"part {self._count}"
        if _SEALED.fullmatch(kind):
            raise InputError(f"{part.file} is encrypted or sealed: open it in the mail program and save a plain copy")
        if kind.startswith("multipart/"):
            return self._multipart(part, kind, depth)
        if kind in _MESSAGES:
            message = part.enclosed()
            if is_returned and message.is_cut_short():  # servers return only the beginning of a long message
                self._contents.note(place, "returned message that is cut short", "removed but for its headers")
                return self._headers(message, place)
            inner = self.read(message, depth + 1)
            return lambda changes, identifiers: mime.entity(
                ["Content-Type: message/rfc822"], inner(changes, identifiers)
            )
        if self._contents.options.is_flat:
            return self._leaf(part, kind, place)
        if kind in _HEADERS_ALONE:
            return self._headers(part.enclosed(), place)
        if report := REPORT_TYPES.fullmatch(kind):
            fields = read_report(part, self._contents, place)
            return lambda changes, _: _report(report[1], fields(changes))
        return self._leaf(part, kind, place)

    def _headers(self, message: MailPart, place: str) -> _Render:
        headers = MailHeaders(message, self._contents, f"headers in {place}")
        return lambda changes, _: mime.entity(["Content-Type: text/rfc822-headers"], headers.written(changes))

    def _multipart(self, part: MailPart, kind: str, depth: int) -> _Render:
        children, report = [], None
        for data in part.children():
            child = MailPart.parse(data, part.file)
            if kind == "multipart/digest":
                child.headers.set_default_type("message/rfc822")
            if _SIGNATURE.fullmatch(child.headers.get_content_type()):
                self._count += 1
                self._contents.note(f"part {self._count}", "digital signature", "removed")
            else:
                children.append(self._part(child, depth + 1, is_returned=kind == _REPORT))
                report = report or REPORT_TYPES.fullmatch(child.headers.get_content_type())
        if kind == _REPORT and report:
            kind = f"{kind}; report-type={report[1]}"
        elif kind not in _MULTIPARTS:
            kind = "multipart/mixed"
        return lambda changes, identifiers: mime.multipart(
            kind, [child(changes, identifiers) for child in children] or [b""]
        )

    def _leaf(self, part: MailPart, kind: str, place: str) -> _Render:
        name = decoded(part.parameter("filename", "content-disposition") or part.parameter("name"), part)
        ending = "".join(name.rpartition(".")[1:])
        suffix = ending if ending.lower() in BY_SUFFIX or ending.lower() in _CARDS else ""
        converted = None
        if card := _CARDS.get(suffix.lower()) or (kind if kind in _CARD_TYPES else None):
            body: _Render | None = self._text(part, card, place)
        elif kind in ("text/plain", "text/html") and suffix.lower() in ("", ".htm" if "html" in kind else ".txt"):
            body = self._text(part, kind, place)
        else:
            body, converted = self._attachment(part, kind, suffix.lower(), place)
        if body is None:
            return lambda *_: mime.leaf(["Content-Type: text/plain"], _REMOVED, is_text=True)
        title = MarkupText(name.removesuffix(suffix), self._contents, place)
        title.add_text(as_words(title.whole))
        disposition = "attachment" if part.headers.get_content_disposition() == "attachment" else "inline"
        content_id = part.headers.get("content-id", "").strip("<> ")
        id_header = f"Content-ID: <{self._id(content_id)}>\n" if content_id else ""

        def written(changes: Changes, identifiers: IdentifierMatcher) -> bytes:
            new_suffix = converted.suffixes[0] if converted else suffix
            file_name = _file_name(title.rewritten(changes, identifiers) + new_suffix) if name else ""
            header = f"Content-Disposition: {disposition}{file_name}\n" if name or disposition != "inline" else ""
            return (header + id_header).encode() + body(changes, identifiers)

        return written

    def _text(self, part: MailPart, kind: str, place: str) -> _Render:
        is_page, charset, parameters = kind == "text/html", part.parameter("charset"), ""
        file = decode_page(part.content(), part.file, charset) if is_page else part.decode(part.content(), charset)
        if (text := without_technical_headers(file.text)) != file.text:
            self._contents.note(place, "technical headers", "removed")
        text = _CONTENT_LINK.sub(lambda link: f"cid:{self._id(unquote(link[1]))}", text)
        markup = MarkupText(text, self._contents, place)
        if is_page:
            add_html(markup, markup.whole, is_shown=True)
        elif kind == "text/plain":
            is_flowed = part.parameter("format").lower() == "flowed"
            drops_space = is_flowed and part.parameter("delsp").lower() == "yes"
            parameters = "; format=flowed" * is_flowed + "; delsp=yes" * drops_space
            add_plain(markup, is_flowed=is_flowed, drops_space=drops_space)
        else:
            method = re.fullmatch(r"PUBLISH|REQUEST|REPLY|CANCEL|COUNTER", part.parameter("method").upper())
            parameters = f"; method={method[0]}" if method else ""
            add_card(markup)
        header = f'Content-Type: {kind}; charset="utf-8"{parameters}'
        return lambda changes, identifiers: mime.leaf(
            [header], markup.rewritten(changes, identifiers).encode(), is_text=True
        )

    def _attachment(self, part: MailPart, kind: str, suffix: str, place: str) -> tuple[_Render | None, Kind | None]:
        """Return how to write an attachment, or None to remove it, and the kind that it is converted to."""
        data, suffix, charset = part.content(), suffix or suffix_of(kind) or ".bin", part.parameter("charset")
        if kind.startswith("message/"):  # a message in pieces, or one that is kept elsewhere
            keep = self._contents.options.objects == "keep"
            embedded = self._contents.keep_or_remove(data, place, "unreadable attachment", keep=keep)
        else:
            embedded = self._contents.embed(
                data, suffix=suffix, media_type=kind, charset=charset, place=place, what="attachment"
            )
        if embedded is None:
            return None, None
        kind = embedded.media_type or (kind if _MEDIA_TYPE.fullmatch(kind) else "application/octet-stream")

        def written(changes: Changes, _: IdentifierMatcher) -> bytes:
            content = embedded.written(changes)
            parameter = f'; charset="{label}"' if kind.startswith("text/") and (label := charset_of(content)) else ""
            return mime.leaf([f"Content-Type: {kind}{parameter}"], content, is_text=False)

        return written, embedded.converted

    def _id(self, content_id: str) -> str:
        """Return a neutral Content-ID in place of one, which may hold a file's or a computer's name."""
        return self._ids.setdefault(content_id, f"part-{len(self._ids) + 1}")


def _report(report_type: str, fields: bytes) -> bytes:
    if fields.isascii():
        return mime.entity([f"Content-Type: message/{report_type}"], fields)
    return mime.entity([f"Content-Type: message/global-{report_type}", "Content-Transfer-Encoding: 8bit"], fields)


def _file_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)
    return f';\n filename="{quote(name)}"' if name.isascii() else f";\n filename*={encode_rfc2231(name, 'utf-8')}"

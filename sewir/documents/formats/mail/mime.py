"""Parses and writes MIME, one level at a time. The parser of `email` has no limits, and is silent about damage."""

import base64
import binascii
import codecs
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from email.message import Message

from sewir.encoding import DecodedText, decode
from sewir.errors import InputError

_LONGEST_HEADER = 200_000
_LONGEST_PARAMETERS = 5_000
_HEADER = re.compile(rb"([!-9;-~]++)[ \t]*+:([^\n]*+(?:\n[ \t][^\n]*+)*+)\n?")
_ENVELOPE = re.compile(rb"\s*+(?:From [^\n]*+\n)?")
_NEXT_ENVELOPE = re.compile(rb"\n\r?\nFrom \S+ [^\n]*+\n[!-9;-~]++:")
_PLAIN = re.compile(rb"(?:[\t -~]{0,998}+\n)*+[\t -~]{0,998}")
_BASE64 = re.compile(rb"[A-Za-z0-9+/=\s]*+")
_LETTERS = str.maketrans("0123456789", "ghijklmnop")  # digits in a boundary could spell a hidden number


@dataclass(frozen=True, slots=True)
class MailPart:
    """A message or one of its parts, with its body still encoded."""

    headers: Message = field(repr=False)
    body: bytes = field(repr=False)
    file: str
    """What errors call the file."""

    @classmethod
    def parse(cls, data: bytes, file: str) -> "MailPart":
        """Split a part into its headers and its body."""
        headers, position = Message(), 0
        while header := _HEADER.match(data, position):
            name, position = header[1].decode(), header.end()
            is_content = name.lower() in ("content-type", "content-disposition")
            if len(header[2]) > (longest := _LONGEST_PARAMETERS if is_content else _LONGEST_HEADER):
                raise InputError(f"{file} has a header of more than {longest:,} characters: shorten it")
            value = re.sub(rb"[\x00-\x08\x0a-\x1f]", b"", header[2]).strip()
            headers[name] = value.decode() if value.isascii() else decode(value, file, "latin-1").text
        return cls(headers, data[position:].removeprefix(b"\r").removeprefix(b"\n"), file)

    @classmethod
    def parse_message(cls, data: bytes, file: str) -> "MailPart":
        """Parse a whole file, or raise an `InputError` if it is no single message."""
        if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data = decode(data, file).text.encode()
        data = data if b"\n" in data.rstrip() else data.replace(b"\r", b"\n")
        envelope = _ENVELOPE.match(data)
        if envelope and envelope[0].strip() and _NEXT_ENVELOPE.search(data):
            raise InputError(f"{file} is a mailbox with several messages: save each as a file of its own")
        part = cls.parse(data[envelope.end() if envelope else 0 :], file)
        if not any(name in part.headers for name in ("from", "to", "subject", "date", "content-type")):
            raise InputError(f"{file} does not begin with an e-mail's headers: save it as .eml from the mail program")
        if (
            re.match(rb"(?:[^\n]{2,}\n){1,50}?content-transfer-encoding:", part.body, re.I)
            and "content-type" not in part.headers
        ):
            raise part.damaged("its headers are broken")
        return part

    def parameter(self, name: str, header: str = "content-type") -> str:
        """Return a parameter of a header, or an empty string if it has none of that name."""
        try:
            value = self.headers.get_param(name, "", header)
        except (ValueError, TypeError):
            raise self.damaged("a header's parameters are broken") from None
        if isinstance(value, tuple):
            return self.decode(value[2].encode("latin-1", "replace"), value[0]).text
        return value

    @property
    def transfer_encoding(self) -> str:
        """The name of the body's transfer encoding, in lower case."""
        return self.headers.get("content-transfer-encoding", "").partition(" ")[0].strip('";').lower()

    def content(self) -> bytes:
        """Return the body without its transfer encoding."""
        if self.transfer_encoding == "quoted-printable":
            return binascii.a2b_qp(re.sub(rb"=[ \t]++(?=\r?\n)", b"=", self.body))
        if self.transfer_encoding in ("", "7bit", "8bit", "binary"):
            return self.body
        try:
            if self.transfer_encoding == "base64" and _BASE64.fullmatch(self.body):
                return b"".join(base64.b64decode(run + b"==") for run in self.body.split(b"="))
            if self.transfer_encoding.removeprefix("x-") in ("uuencode", "uue"):
                return b"".join(map(binascii.a2b_uu, self.body.strip().splitlines()[1:-1]))
        except binascii.Error:
            pass
        raise self.damaged("a part is not in the transfer encoding that it names")

    def decode(self, data: bytes, charset: str | None) -> DecodedText:
        """Decode a body or a header's value. ASCII needs no declaration, since it is MIME's default charset."""
        return decode(data, self.file, charset or ("us-ascii" if data.isascii() else None))

    def children(self) -> list[bytes]:
        """Return the parts of a multipart, without what stands before and behind them, which no program shows."""
        boundary = re.escape(self.parameter("boundary").encode())
        pieces = re.split(rb"(?:\A|\r?\n)--" + boundary + rb"(--)?[ \t]*+(?=\r?\n|\r?\Z)", self.body)
        if not boundary or b"--" not in pieces[1::2]:
            raise self.damaged("it ends before its last part does")
        return [piece.removeprefix(b"\r")[1:] for piece in pieces[2 : 2 * pieces[1::2].index(b"--") + 1 : 2]]

    def enclosed(self) -> "MailPart":
        """Return the message, or the headers of one, that this part holds."""
        return MailPart.parse(_ENVELOPE.sub(b"", self.content(), count=1), self.file)

    def is_cut_short(self) -> bool:
        """Tell whether a message of several parts ends before its last."""
        boundary = self.parameter("boundary").encode()
        return self.headers.get_content_maintype() == "multipart" and b"--%s--" % boundary not in self.body

    def damaged(self, cause: str) -> InputError:
        """Return the error that calls the file damaged for some cause."""
        return InputError(f"{self.file} is damaged or cut short ({cause}): save it again from the mail program")


def leaf(headers: Sequence[str], content: bytes, *, is_text: bool) -> bytes:
    """Return a part with its content in a fitting transfer encoding. Lines end with a line feed."""
    text = content.replace(b"\r\n", b"\n")
    if is_text and _PLAIN.fullmatch(text):
        encoding, body = "7bit", text
    elif is_text and b"\r" not in text and 4 * len(text.translate(None, bytes(range(128)))) < len(text):
        encoding, body = "quoted-printable", binascii.b2a_qp(text)
    else:
        encoding, body = "base64", base64.encodebytes(content)
    return entity([*headers, f"Content-Transfer-Encoding: {encoding}"], body)


def multipart(content_type: str, children: Sequence[bytes]) -> bytes:
    """Return a part that holds others, with a boundary that depends only on their content."""
    boundary = b"=_" + hashlib.sha256(b"".join(children)).hexdigest()[:24].translate(_LETTERS).encode()
    body = b"".join(b"--%s\n%s\n" % (boundary, child) for child in children) + b"--%s--\n" % boundary
    return entity([f'Content-Type: {content_type};\n boundary="{boundary.decode()}"'], body)


def entity(headers: Sequence[str], body: bytes) -> bytes:
    """Return some header lines and a body as one part."""
    return "".join(f"{header}\n" for header in headers).encode() + b"\n" + body

"""The styles that need a key: hash and encrypt."""

import base64
import binascii
import hmac

from sewir.keys import Key, required
from sewir.policy.styles import Style
from sewir.rewrite.context import Draft, RewriteContext
from sewir.rewrite.styles.words import remember_placeholder
from sewir.text.layers import Decision

OPENING = "[enc:"
ENCRYPTED = r"[A-Za-z0-9_-]{22,}\]"
"""What follows the opening."""


def hashed(context: RewriteContext, decision: Decision, style: Style) -> Draft:
    """Of the entity, so that all its forms have one hash."""
    message = f"{style.salt}\0{context.identities[decision.entity]}".encode(errors="surrogatepass")
    digest = hmac.digest(required(context.key, "the style hash").secret("hash"), message, style.hash_type).hex()
    remember_placeholder(context, decision, digest)
    return Draft(decision.start, decision.end, digest)


def encrypted(context: RewriteContext, decision: Decision, style: Style) -> Draft:
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    cipher = AESSIV(required(context.key, "the style encrypt").secret("encrypt"))
    data = cipher.encrypt(context.original(decision.start, decision.end).encode(errors="surrogatepass"), None)
    return Draft(decision.start, decision.end, f"{OPENING}{base64.urlsafe_b64encode(data).decode().rstrip('=')}]")


def decrypted(placeholder: str, key: Key) -> str | None:
    """None if it has been changed, or was made with another key."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    try:
        data = base64.urlsafe_b64decode(placeholder[len(OPENING) : -1] + "==")
        return AESSIV(key.secret("encrypt")).decrypt(data, None).decode(errors="surrogatepass")
    except (InvalidTag, binascii.Error):
        return None

"""Sewir's exceptions. Each message names its cause, and none quotes the user's text."""


class SewirError(Exception):
    """The base of all errors that Sewir raises on purpose."""


class ConfigurationError(SewirError, ValueError):
    """A policy, pack, recipe or option is wrong."""


class VaultError(ConfigurationError):
    """A vault can't be opened or written."""


class InputError(SewirError, ValueError):
    """A text or file can't be read, or its result can't be written."""


class UnsupportedLanguageError(InputError):
    """The document is in a language that no pack covers."""


class DetectionError(SewirError):
    """A detector failed, or a check found something left, so there is no result."""

"""The check for libraries that the plain install leaves out."""

from importlib.util import find_spec

from sewir.errors import ConfigurationError


def require(extra: str, purpose: str, *modules: str) -> None:
    """Raise a ConfigurationError that names the `extra` to install if one of the modules is missing."""
    if missing := [name for name in modules if not find_spec(name)]:
        raise ConfigurationError(f'{purpose} needs {missing[0]}: in Sewir\'s folder, run pip install ".[{extra}]"')

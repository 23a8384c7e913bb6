"""The service's settings. The setting `x_y` is read from the variable SEWIR_X_Y."""

import ipaddress
import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError
from pydantic.fields import FieldInfo
from pydantic_settings import BaseSettings, EnvSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from sewir import ConfigurationError
from sewir.api.store import default_data_folder
from sewir.config import Words

_MEBIBYTE = 1024 * 1024


def _split_paths(paths: object) -> object:
    return [path for path in paths.split(os.pathsep) if path] if isinstance(paths, str) else paths


_Paths = Annotated[tuple[Path, ...], BeforeValidator(_split_paths)]


class _Environment(EnvSettingsSource):
    """The variables as plain, stripped strings. The base class would expect JSON for a list."""

    def prepare_field_value(self, field_name: str, field: FieldInfo, value: Any, value_is_complex: bool) -> str | None:
        text = (value or "").strip()
        # Kubernetes sets SEWIR_PORT to a URL for a service that is named sewir.
        return None if not text or (field_name == "port" and text.startswith("tcp://")) else text


class ServiceSettings(BaseSettings):
    """The service's settings. What the constructor is not given comes from the environment."""

    model_config = SettingsConfigDict(env_prefix="SEWIR_", frozen=True, extra="forbid", hide_input_in_errors=True)

    host: str = Field("127.0.0.1", description="Any address but loopback needs a key.")
    port: int = Field(8000, ge=0, le=65535, description="0 takes a free one.")
    allowed_hosts: Words = Field((), description="The names under which clients reach the server.")
    workers: int = Field(1, ge=1, description="Processes that answer requests.")
    threads: int = Field(4, ge=1, description="Requests that a worker works on at once.")
    queue: int = Field(64, ge=0, description="Further requests that may wait in a worker.")
    rate: int | None = Field(None, ge=1, description="Requests a minute for each key.")
    body_bytes: int = Field(2 * _MEBIBYTE, ge=1, description="The largest JSON body.")
    upload_bytes: int = Field(100 * _MEBIBYTE, ge=1, description="The largest uploaded file.")
    uploads: int = Field(4, ge=1, description="How many uploads of that size a worker takes in at once.")
    stop_seconds: int = Field(30, ge=1, description="How long a stop waits for requests under way.")
    audit_texts: bool = Field(False, description="Whether to make a database for the audit of texts.")
    data: Path = Field(
        default_factory=default_data_folder, description="The folder for the database and stored documents."
    )
    database_url: str | None = Field(None, repr=False, description="A PostgreSQL database, in place of SQLite.")
    storage_key: str | None = Field(None, repr=False, description="Encrypts stored jobs, in place of the key file.")
    job_hours: float = Field(24, gt=0, le=87_600, description="How long a job or a review is kept after its upload.")
    job_processes: int = Field(2, ge=1, description="Jobs that a worker works on at once.")
    job_queue: int = Field(200, ge=1, description="Jobs that may be unfinished, on all servers together.")
    job_seconds: float = Field(1800, gt=0, le=1e6, description="How long a job may run.")
    job_memory_mb: int = Field(4096, ge=1, description="How much memory a job's process may take.")
    job_lease_seconds: float = Field(15, gt=0, le=3600, description="How soon a dead server's jobs are taken over.")
    policies: _Paths = Field((), description="YAML policies, which requests name by their files' stems.")
    knowledge: _Paths = Field((), description="Indexes, which requests name by their files' stems.")
    packs: _Paths = Field((), description="Folders with further language packs.")
    tier: str = Field("fast", description="fast or best.")

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], init_settings: PydanticBaseSettingsSource, *_: Any, **others: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """Read the constructor's arguments and the environment, and no file."""
        return init_settings, _Environment(settings_cls)

    @classmethod
    def from_environment(cls, **overrides: Any) -> Self:
        """Read the settings, or raise an error that names the wrong variables. An override of None is ignored."""
        try:
            return cls(**{name: value for name, value in overrides.items() if value is not None})
        except ValidationError as error:
            faults = (f"{variable_name(str(fault['loc'][0]))}: {fault['msg']}" for fault in error.errors())
            raise ConfigurationError("; ".join(faults)) from None

    @property
    def named_data_folder(self) -> Path | None:
        """The data folder, or None if it was left at its default."""
        return self.data if "data" in self.model_fields_set else None


def variable_name(setting: str) -> str:
    """Return the environment variable of a setting."""
    return f"SEWIR_{setting.upper()}"


def is_loopback(host: str) -> bool:
    """Tell whether a host can be reached only from this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

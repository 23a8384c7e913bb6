"""The names of the styles, and the options that a policy may give each."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from sewir.config import Settings

StyleName = Literal[
    "substitute", "numbered", "role", "token", "label", "placeholder", "pseudonym", "generalize",
    "random", "mask", "redact", "hash", "encrypt",
]  # fmt: skip
STYLES: tuple[StyleName, ...] = get_args(StyleName)

_OPTIONS = {
    "mask": {"masking_char", "chars_to_mask", "from_end"},
    "hash": {"hash_type", "salt"},
    "generalize": {"dates_to", "places_to", "age_band"},
}


class Style(Settings):
    """A style with its options. Those of `mask` and `hash` have Presidio's names."""

    style: StyleName
    masking_char: Annotated[str, Field(min_length=1, max_length=1)] = "*"
    chars_to_mask: Annotated[int, Field(ge=1)] | None = None
    from_end: bool = False
    hash_type: Literal["sha256", "sha512"] = "sha256"
    salt: str = Field(default="", repr=False)
    dates_to: Literal["month", "year", "decade"] = "year"
    places_to: Literal["zone", "region"] = "region"
    age_band: Annotated[int, Field(ge=2, le=100)] = 10

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        changed = self.model_dump(exclude_defaults=True).keys() - {"style"}
        if strange := changed - _OPTIONS.get(self.style, set()):
            raise ValueError(f"the style {self.style} has no option {min(strange)}")
        return self


def _from_name(style: object) -> object:
    return {"style": style} if isinstance(style, str) else style


NamedStyle = Annotated[Style, BeforeValidator(_from_name, json_schema_input_type=StyleName | Style)]

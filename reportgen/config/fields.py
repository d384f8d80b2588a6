"""Building blocks of the config's description: the base model and the shorthands that people type."""

import os
from datetime import date
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, GetJsonSchemaHandler, WithJsonSchema

from reportgen.errors import quoted

T = TypeVar("T")


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    def require_one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise ValueError(f"give exactly one of {quoted(keys)}")


class _OrItsItem:
    """Tells editors that a list of one may be written as its item."""

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        whole = handler(schema)
        return {"anyOf": [whole, whole["items"]]}


class OrText:
    """Lets plain text stand for a mapping with that one key."""

    def __init__(self, key: str) -> None:
        self.key = key

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        def expand(value: Any) -> Any:
            return value if isinstance(value, dict | list | BaseModel) else {self.key: value}

        return BeforeValidator(expand).__get_pydantic_core_schema__(source, handler)

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"anyOf": [{"type": ["string", "number", "boolean"]}, handler(schema)]}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_typed(value: Any) -> Any:
    """Values from a Python mapping take the form that they would have in YAML."""
    if value is None:
        return ""
    return str(value) if isinstance(value, date | bool | os.PathLike) else value


Many = Annotated[tuple[T, ...], BeforeValidator(_listed), _OrItsItem()]
Scalar = Annotated[str, BeforeValidator(_as_typed), WithJsonSchema({"type": ["string", "number", "boolean", "null"]})]

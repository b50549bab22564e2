"""The user's answers on how a file is to be read."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a keyword of the Python verbs and an option of the commands. None means: infer it."""

    cases_column: str | None = None
    region_column: str | None = None
    where: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "ReadOptions":
        return cls(**{**saved, "where": tuple(saved["where"])})

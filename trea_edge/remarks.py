"""What a run has to say beside its result."""

import logging
from collections.abc import Iterable, Sequence

logger = logging.getLogger("trea_edge")


class Remark:
    """An English sentence with {placeholders}, kept apart from its values so that it can be translated."""

    level = logging.INFO

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class Problem(Remark):
    """A fault in the data that a reader of the forecast should know of. The bulletin lists these."""

    level = logging.WARNING


def announce(remarks: Iterable[Remark]) -> list[Remark]:
    """Log the remarks now, so that they are seen even if the run then stops, and hand them back."""
    remarks = list(remarks)
    for remark in remarks:
        logger.log(remark.level, "%s", remark)
    return remarks


def listing(names: Sequence[object], most: int = 8) -> str:
    """Names joined for a sentence in any language, cut short where there are many."""
    shown = ", ".join(str(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} (+{len(names) - most})"

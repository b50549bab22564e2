"""Writing a run's tables and figures, and putting them on the page of the docs."""

from pathlib import Path

from export.markdown import filled
from export.paper import claims, figures, tables
from export.paper.results import Results
from trea_edge.atomic import replacing

# The example forecasts are not among these: they show counts, which may not be redistributed.
PAGE_FIGURES = {
    "gate": figures.gate_activation,
    "climate": figures.climate_response,
    "width": figures.interval_width,
}


def blocks_of(results: Results) -> dict[str, str]:
    return {
        "claims": claims.claim_table(results),
        "shipped model": claims.shipped_standing(results),
        "table 1": tables.table_1(results),
        "table 1 as reported": tables.reported_table_1(),
        "wilcoxon": tables.wilcoxon_table(results),
        "table 2": tables.table_2(results),
        "intervals": tables.interval_table(results),
        "gate": tables.gate_table(results),
        "effort": tables.effort_table(results),
    }


def write_report(results: Results, folder: Path, page: Path | None) -> None:
    blocks = blocks_of(results)
    sections = (f"## {name.capitalize()}\n\n{block}\n" for name, block in blocks.items())
    _write(folder / "tables.md", "\n".join(sections).encode())
    _write(folder / "examples.png", figures.png(figures.example_forecasts(results)))
    for name, draw in PAGE_FIGURES.items():
        image = figures.png(draw(results))
        for place in (folder, page.with_suffix("")) if page else (folder,):
            _write(place / f"{name}.png", image)
    if page:
        _write(page, filled(page.read_text(encoding="utf-8"), blocks).encode())


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content)

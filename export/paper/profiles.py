"""How much of the paper's computing a run does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Budget:
    """An epoch is `windows` drawn at random, or all of them if there are fewer. A window is of one region."""

    epochs: int
    windows: int


@dataclass(frozen=True)
class Profile:
    """source_stride: weeks between the sources' training origins that the correction learns from."""

    seeds: int
    source_stride: int
    source_networks: Budget
    target_networks: Budget
    correction: Budget
    arima_order: int
    most_regions: int | None = None


EVERY_WINDOW = 10**9
PUBLISHED = Budget(300, EVERY_WINDOW)
PROFILES = {
    "quick": Profile(2, 40, Budget(1, 32), Budget(1, 32), Budget(2, 64), arima_order=1, most_regions=3),
    "release": Profile(5, 3, Budget(50, 2048), PUBLISHED, Budget(150, 8192), arima_order=2),
    "unabridged": Profile(5, 1, PUBLISHED, PUBLISHED, PUBLISHED, arima_order=2),
}

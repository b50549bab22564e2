"""How much training to do: enough for the shipped models, or just enough to test the code."""

from dataclasses import dataclass

from export.backbone.training import Schedule


@dataclass(frozen=True)
class Profile:
    """`teachers` are the foundation models whose forecasts the correction also learns to correct."""

    name: str
    width: int
    depth: int
    simulated_countries: int
    pretraining: Schedule
    real_variations: int
    tuning: Schedule
    tunings: int
    folds: int
    origins_per_weight: int
    teachers: tuple[str, ...]
    teacher_origins_per_weight: int
    correction_steps: int
    seed: int = 0


RELEASE = Profile(
    name="release",
    width=192,
    depth=4,
    simulated_countries=30_000,
    pretraining=Schedule(steps=30_000, rate=2e-3),
    real_variations=2500,
    tuning=Schedule(steps=700, rate=1e-3, real_share=0.6, case_power=0.4),
    tunings=2,
    folds=4,
    origins_per_weight=240,
    teachers=("chronos-bolt", "chronos-2"),
    teacher_origins_per_weight=32,
    correction_steps=3000,
)
QUICK = Profile(
    name="quick",
    width=16,
    depth=1,
    simulated_countries=20,
    pretraining=Schedule(steps=20, rate=1e-2),
    real_variations=10,
    tuning=Schedule(steps=2, rate=1e-3, real_share=0.5),
    tunings=1,
    folds=2,
    origins_per_weight=8,
    teachers=(),
    teacher_origins_per_weight=8,
    correction_steps=30,
)
PROFILES = {profile.name: profile for profile in (RELEASE, QUICK)}

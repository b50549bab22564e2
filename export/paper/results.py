"""The measurements that the tables, the figures and the claims are drawn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import spearmanr, wilcoxon

from export.paper.enbpi import Intervals, enbpi
from export.paper.experiments import NETWORKS, PINN, PRIORS, Experiments
from export.paper.regional_etsir import MOST_CASES
from export.paper.systems import HISTORIES, TARGETS, System
from trea_edge.arrays import Floats

SHIPPED = "Shipped model"
ABLATIONS = {"TREA-Net": "global", "No ETSIR": "global", "In-domain": "in-domain", "Per-node adapter": "per-node"}
SIGNIFICANCE = 0.05


def corrected_name(backbone: str, prior: str) -> str:
    return with_prior(f"TREA-Net-{backbone}", prior)


def with_prior(name: str, prior: str) -> str:
    return name if prior == "published" else f"{name}, {prior}"


@dataclass(frozen=True, eq=False)
class GateActivity:
    """The mean gate beside ETSIR's MAE over persistence's [regions], and beside the forecast's MAE [origins]."""

    by_region: Floats
    etsir_ratio: Floats
    by_origin: Floats
    error: Floats

    def over_regions(self) -> tuple[float, float]:
        return _spearman(self.by_region, self.etsir_ratio)

    def over_time(self) -> tuple[float, float]:
        return _spearman(self.by_origin, self.error)


@dataclass(frozen=True, eq=False)
class Results:
    experiments: Experiments

    @property
    def foundation(self) -> str:
        return self.experiments.backbones[-1]

    @property
    def longer(self) -> list[System]:
        """The targets at K = 104, where the paper does all but Table 1."""
        return [system for system in self.experiments.targets if system.known == max(HISTORIES)]

    @cached_property
    def mae(self) -> dict[str, Floats]:
        """By model, [seeds, targets]."""
        found: dict[str, list[float]] = {}
        for seed in self.experiments.seeds:
            for system in self.experiments.targets:
                for model, forecasts in self._table_1_forecasts(system, seed).items():
                    found.setdefault(model, []).append(system.mae(forecasts))
        return {model: np.reshape(values, (len(self.experiments.seeds), -1)) for model, values in found.items()}

    def gain(self, model: str, over: str) -> Floats:
        """[targets] the share of MAE taken off."""
        return 1 - self.mae[model].mean(axis=0) / self.mae[over].mean(axis=0)

    def wilcoxon(self, prior: str) -> pd.DataFrame:
        """`p` and `verdict` by backbone and country, from the pairs of seed and K."""
        rows = {}
        for backbone in self.experiments.backbones:
            for country in TARGETS:
                columns = [system.country == country for system in self.experiments.targets]
                change = (self.mae[corrected_name(backbone, prior)] - self.mae[backbone])[:, columns].ravel()
                p = float(wilcoxon(change).pvalue) if change.any() else 1.0
                better = wilcoxon(change, alternative="less").pvalue < 0.5 if change.any() else False
                rows[backbone, country] = (p, "no difference" if p >= SIGNIFICANCE else "better" if better else "worse")
        return pd.DataFrame.from_dict(rows, orient="index", columns=["p", "verdict"])

    @cached_property
    def ablations(self) -> dict[tuple[str, str], Floats]:
        """By prior and variant, the MAE [countries], averaged over seeds."""

        def mae(system: System, prior: str | None, adapter: str) -> float:
            backbone = self._zero_shot(system)
            made = (
                self.experiments.trea_net(system, backbone, seed, prior, adapter) for seed in self.experiments.seeds
            )
            return float(np.mean([system.mae(one.cases) for one in made]))

        return {
            (prior, name): np.array([mae(s, None if name == "No ETSIR" else prior, adapter) for s in self.longer])
            for prior in PRIORS
            for name, adapter in ABLATIONS.items()
        }

    @cached_property
    def intervals(self) -> dict[tuple[str, str], list[Intervals]]:
        """By country and model, one for each seed that matters to it."""
        found = {}
        for system in self.longer:
            backbone, shipped = self._zero_shot(system), self.experiments.shipped(system)
            found[system.country, self.foundation] = [enbpi(system, backbone)]
            for prior in PRIORS:
                made = (self.experiments.trea_net(system, backbone, seed, prior) for seed in self.experiments.seeds)
                found[system.country, corrected_name(self.foundation, prior)] = [enbpi(system, m.cases) for m in made]
            parts = (shipped["lower"], shipped["median"], shipped["upper"], system.truth)
            found[system.country, SHIPPED] = [Intervals(*(part[system.test] for part in parts))]
        return found

    def coverage(self, country: str, model: str) -> Floats:
        return np.mean([one.coverage() for one in self.intervals[country, model]], axis=0)

    def width(self, country: str, model: str) -> Floats:
        return np.mean([one.width() for one in self.intervals[country, model]], axis=0)

    @cached_property
    def gates(self) -> dict[tuple[str, str], GateActivity]:
        """By prior and country, averaged over seeds."""
        return {(prior, system.country): self._gate(system, prior) for prior in PRIORS for system in self.longer}

    def diverged(self, system: System) -> float:
        """The share of ETSIR's test forecasts that were cut off."""
        return float((self.experiments.etsir(system)["published"][system.test] > 0.99 * MOST_CASES).mean())

    def epochs(self) -> dict[str, Floats]:
        """How many each training ran."""
        run = self.experiments
        return {
            "Backbones on the sources": np.array(
                [run.network(s, name, seed)["epochs"] for s in run.sources for name in NETWORKS for seed in run.seeds]
            ),
            "Backbones on the targets": np.array(
                [run.network(s, name, seed)["epochs"] for s in run.targets for name in NETWORKS for seed in run.seeds]
            ),
            "Correction": np.array([run.gate(run.sources, seed, p)["epochs"] for p in PRIORS for seed in run.seeds]),
        }

    def _zero_shot(self, system: System) -> Floats:
        return self.experiments.backbone(system, self.foundation, 1)

    def _table_1_forecasts(self, system: System, seed: int) -> dict[str, Floats]:
        run = self.experiments
        forecasts = {"Persistence": system.windows(1), "ARIMA": run.arima(system)}
        forecasts |= {with_prior("ETSIR", prior): run.etsir(system)[prior] for prior in PRIORS}
        forecasts |= {name: run.backbone(system, name, seed) for name in ("MLP", PINN, *run.backbones)}
        for prior in PRIORS:
            for name in run.backbones:
                forecasts[corrected_name(name, prior)] = run.trea_net(system, forecasts[name], seed, prior).cases
        return forecasts | {SHIPPED: run.shipped(system)["median"]}

    def _gate(self, system: System, prior: str) -> GateActivity:
        run = self.experiments
        made = [run.trea_net(system, self._zero_shot(system), seed, prior) for seed in run.seeds]
        gate = np.mean([one.gate[system.test] for one in made], axis=0)
        errors = np.mean([system.errors(one.cases) for one in made], axis=0)
        etsir, persistence = (
            np.nanmean(system.errors(forecasts), axis=(0, 2))
            for forecasts in (run.etsir(system)[prior], system.windows(1))
        )
        return GateActivity(
            gate.mean(axis=(0, 2)), etsir / persistence, gate.mean(axis=(1, 2)), np.nanmean(errors, axis=(1, 2))
        )


def _spearman(first: Floats, second: Floats) -> tuple[float, float]:
    result = spearmanr(first, second, nan_policy="omit")
    return float(result.statistic), float(result.pvalue)

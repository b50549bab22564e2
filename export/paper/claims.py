"""The paper's claims, each with the rule by which a run is said to bear it out."""

from collections.abc import Callable

import numpy as np

from export.markdown import table
from export.paper.climate_response import response_curve
from export.paper.experiments import NETWORKS, PINN, PRIORS
from export.paper.results import SHIPPED, SIGNIFICANCE, Results, corrected_name, with_prior

Finding = tuple[bool, str]


def _significant_gains(results: Results, prior: str) -> Finding:
    verdicts = results.wilcoxon(prior)["verdict"]
    better, worse = ((verdicts == verdict).sum() for verdict in ("better", "worse"))
    return better > len(verdicts) / 2, f"better in {better}, worse in {worse}"


def _gains(results: Results, prior: str) -> Finding:
    gains = np.array([results.gain(corrected_name(name, prior), name) for name in results.experiments.backbones])
    return (gains > 0).mean() >= 0.75, f"{(gains > 0).sum()} of {gains.size}"


def _best_backbone(results: Results, prior: str) -> Finding:
    best = np.all([results.gain(results.foundation, name) > 0 for name in NETWORKS], axis=0)
    return best.all(), f"in {best.sum()} of {len(best)}"


def _best_model(results: Results, prior: str) -> Finding:
    ours = corrected_name(results.foundation, prior)
    rivals = ["ARIMA", PINN, with_prior("ETSIR", prior), *results.experiments.backbones]
    rivals += [corrected_name(name, prior) for name in NETWORKS]
    best = np.all([results.gain(ours, name) > 0 for name in rivals], axis=0)
    return best.all(), f"in {best.sum()} of {len(best)}"


def _foundation_gain(results: Results, prior: str) -> Finding:
    gain = results.gain(corrected_name(results.foundation, prior), results.foundation).mean()
    return gain > 0, f"MAE {-gain:+,.1%}"


def _etsir_is_poor(results: Results, prior: str) -> Finding:
    ratios = 1 - results.gain(with_prior("ETSIR", prior), results.foundation)
    return bool((ratios > 1).all()), f"{ratios.min():,.1f} to {ratios.max():,.1f} times its MAE"


def _physics_helps(results: Results, prior: str) -> Finding:
    gain = results.gain(PINN, "MLP").mean()
    return gain > 0, f"MAE {-gain:+.1%}"


def _ablation(name: str, holds: Callable[[float], bool]) -> Callable[[Results, str], Finding]:
    def finding(results: Results, prior: str) -> Finding:
        change = float((results.ablations[prior, name] / results.ablations[prior, "TREA-Net"]).mean() - 1)
        return holds(change), f"MAE {change:+,.1%}"

    return finding


def _narrower(results: Results, prior: str) -> Finding:
    models = (results.foundation, corrected_name(results.foundation, prior))
    before, after = (results.width("mexico", model)[-1] for model in models)
    return after < 0.9 * before, f"width {after / before - 1:+,.1%}"


def _coverage_kept(results: Results, prior: str) -> Finding:
    models = (results.foundation, corrected_name(results.foundation, prior))
    pairs = [[results.coverage(system.country, model).mean() for model in models] for system in results.longer]
    return all(after > before - 0.02 for before, after in pairs), "; ".join(f"{a:.0%} to {b:.0%}" for a, b in pairs)


def _gate_over_regions(results: Results, prior: str) -> Finding:
    rho, p = results.gates[prior, "sri_lanka"].over_regions()
    return rho < 0 and p < SIGNIFICANCE, f"ρ = {rho:+.2f}"


def _gate_over_time(results: Results, prior: str) -> Finding:
    rho, p = results.gates[prior, "mexico"].over_time()
    return rho < 0 and p < SIGNIFICANCE, f"ρ = {rho:+.2f}"


def _temperature_hump(results: Results, prior: str) -> Finding:
    curve = response_curve(results.longer[0].panel, "temp_c")
    peak, hottest = curve.iloc[curve["cases"].argmax()], curve.iloc[-1]
    falls = peak["cases"] - hottest["cases"] > 2 * np.hypot(peak["error"], hottest["error"])
    return falls and 23 <= peak["weather"] <= 29, f"highest at {peak['weather']:.1f} °C"


def _rain_saturates(results: Results, prior: str) -> Finding:
    curve = response_curve(results.longer[0].panel, "precip_mm")
    halves = (curve.iloc[: len(curve) // 2], curve.iloc[len(curve) // 2 :])
    dry, wet = (10 * np.polyfit(half["weather"], half["cases"], 1)[0] for half in halves)
    return dry > 0 and wet < dry / 2, f"slope per 10 mm {dry:+.2f}, then {wet:+.2f}"


CLAIMS: list[tuple[str, str, Callable[[Results, str], Finding]]] = [
    ("The correction significantly helps in 9 of 10 comparisons", "in most", _significant_gains),
    ("It lowers MAE in 18 of 20 settings", "in 15 or more", _gains),
    ("The zero-shot model is the best backbone in all 4 settings", "in all", _best_backbone),
    ("With the correction, it is the best model in all 4", "in all", _best_model),
    ("The correction takes 7.1% off its MAE", "any gain", _foundation_gain),
    ("ETSIR alone is worse than the zero-shot model", "in all", _etsir_is_poor),
    ("ETSIR in the loss takes 12% off an MLP's MAE", "any gain", _physics_helps),
    ("Without the ETSIR input, MAE is 9.5% higher", "over 1%", _ablation("No ETSIR", lambda change: change > 0.01)),
    ("Trained in-domain, MAE is 2.4% higher", "over 1%", _ablation("In-domain", lambda change: change > 0.01)),
    ("A per-node adapter gains nothing", "gain under 1%", _ablation("Per-node adapter", lambda change: change > -0.01)),
    ("Mexico's 8-week intervals are 29.6% narrower", "over 10%", _narrower),
    ("Coverage is kept (Mexico 87%; Malaysia 81%)", "within 2 points", _coverage_kept),
    ("The gate closes where ETSIR is poor (Malaysia, ρ = −0.70)", "ρ < 0, p < 0.05", _gate_over_regions),
    ("The gate is lower when errors are high (Mexico, ρ = −0.27)", "ρ < 0, p < 0.05", _gate_over_time),
    ("Mexico's cases peak at 23 to 29 °C, then fall", "fall over 2 standard errors", _temperature_hump),
    ("They rise with rain, then level off", "slope at least halves", _rain_saturates),
]


def claim_table(results: Results) -> str:
    rows = []
    for claim, rule, finding in CLAIMS:
        found = (finding(results, prior) for prior in PRIORS)
        rows.append([claim, rule, *(f"**{'Held' if held else 'Failed'}**: {fact}" for held, fact in found)])
    return table(["The paper's claim", "Holds if", "As published", "With ETSIR bounded"], rows)


def shipped_standing(results: Results) -> str:
    others = {model: mae.mean(axis=0) for model, mae in results.mae.items() if model != SHIPPED}
    best = np.min(list(others.values()), axis=0)
    shipped = results.mae[SHIPPED].mean(axis=0)
    changes = ", ".join(f"{change:+.0%}" for change in shipped / best - 1)
    return (
        f"The shipped model has the lowest MAE in {(shipped < best).sum()} of the {len(best)} settings. "
        f"Against the best other row of each column of Table 1, its MAE is {changes}."
    )

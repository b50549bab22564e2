"""The least that a user of Chronos-2 must run: `bare_chronos.py CASES.csv ORIGIN...`, in its best setting."""

import sys

import numpy as np
import pandas as pd
import torch
from chronos import Chronos2Pipeline


def main(data: str, *origins: str) -> None:
    counts = np.log1p(pd.read_csv(data).pivot(index="date", columns="region", values="cases"))
    pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", local_files_only=True)
    forecasts = []
    for origin in origins:
        series = list(torch.tensor(counts.loc[:origin].to_numpy(np.float32).T))
        quantiles, _ = pipeline.predict_quantiles(
            series, prediction_length=8, quantile_levels=[0.05, 0.25, 0.5, 0.75, 0.95], cross_learning=True
        )
        forecasts.append(torch.cat(quantiles).flatten(0, 1).expm1().numpy())
    np.savetxt("chronos.csv", np.concatenate(forecasts), fmt="%.0f", delimiter=",")


if __name__ == "__main__":
    main(*sys.argv[1:])

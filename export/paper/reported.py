"""The paper's own figures (arXiv:2607.26854v1)."""

# Mexico at K = 78 and 104, then Malaysia.
TABLE_1 = {
    "ETSIR": (72.0, 66.7, 1334.9, 557.2),
    "ARIMA": (89.0, 96.7, 75.7, 83.4),
    "ETSIR-PINN": (68.9, 75.4, 48.1, 49.4),
    "LSTM": (71.3, 65.3, 34.7, 43.8),
    "N-HiTS": (68.7, 61.0, 28.4, 29.0),
    "TCN": (73.6, 66.4, 36.6, 40.0),
    "PatchTST": (89.5, 87.7, 49.3, 50.5),
    "TiRex": (54.9, 60.1, 23.8, 26.6),
    "TREA-Net-LSTM": (68.9, 62.7, 34.4, 43.4),
    "TREA-Net-N-HiTS": (65.5, 59.4, 28.3, 29.1),
    "TREA-Net-TCN": (65.9, 64.8, 36.3, 39.9),
    "TREA-Net-PatchTST": (74.4, 87.7, 47.8, 49.7),
    "TREA-Net-TiRex": (52.4, 51.2, 22.6, 25.5),
}
# Mexico, then Malaysia, at K = 104.
TABLE_2 = {
    "TREA-Net": (51.2, 25.5),
    "No ETSIR": (57.1, 27.4),
    "In-domain": (51.0, 26.8),
    "Per-node adapter": (50.8, 25.5),
}
# Spearman's ρ and its p, for Mexico and then Malaysia.
GATE_OVER_REGIONS = ((0.01, 0.954), (-0.70, 0.004))
GATE_OVER_TIME = ((-0.267, 0.008), (-0.015, 0.855))

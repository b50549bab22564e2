"""From a panel to a forecast: prior, correction, adapter and calibration."""

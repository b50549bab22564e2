"""The paper's climate recipe, run on Google Earth Engine."""

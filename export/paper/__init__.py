"""The experiments of the TREA-Net paper, by its own recipe, beside the shipped model."""

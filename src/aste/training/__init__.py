"""Training: recipes, targets, the loop, calibration and the export. Needs the `train` extra."""

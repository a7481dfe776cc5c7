"""The one table of the default model's weights, which `make tune` fits."""

import csv
from functools import cache
from pathlib import Path

TABLE = Path(__file__).with_name("weights.csv")


@cache
def fitted_weights() -> dict[str, float]:
    with TABLE.open(encoding="utf-8", newline="") as file:
        return {row["feature"]: float(row["weight"]) for row in csv.DictReader(file)}

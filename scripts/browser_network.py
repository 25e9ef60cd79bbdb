"""Prints the solver's network as the JavaScript module's `advice/weights.js`."""

from base64 import b64encode

import numpy as np

from crescent_core._engine.network import features
from crescent_core._engine.network.evaluation import shipped_weights

# Rows are rounded to a byte each, which makes the download a third smaller.
_ROW_STEP = 4


def weights_module() -> str:
    weights = shipped_weights()
    tables = {
        "ROWS": np.round(weights.rows / _ROW_STEP).astype("i1"),
        "OUTPUTS": (weights.outputs * _ROW_STEP).astype("<i2"),
        "BIAS": weights.bias.astype("<i2"),
        "ROLES": features._ROLE,
        "URGENCIES": features._URGENCY,
        "TOPS_ROWS": features._TOPS_ROW,
    }
    return "".join(
        [
            "// Written by scripts/browser_network.py. Each table is in base 64.\n\n",
            f"export const PLACE_ROWS = {features._PLACE_ROWS};\n",
            f"export const PAIR_ROWS = {features._PAIR_ROWS};\n",
            f"export const STAGE_ROWS = {features.ROWS};\n",
            *(
                f'export const {name} =\n  "{b64encode(table.tobytes()).decode()}";\n'
                for name, table in tables.items()
            ),
        ]
    )


if __name__ == "__main__":
    print(weights_module(), end="")

"""Loading a saved model, and running it over posts."""

import os

# ONNX Runtime reports its use to its maker, unless it finds this when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

"""The runs that make the networks and the fitted numbers in resources/. None of it is shipped."""

import os

os.environ.setdefault("KERAS_BACKEND", "jax")
# The quantiser imports ONNX Runtime by itself.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

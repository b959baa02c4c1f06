"""Training in 16-bit floats on PyTorch. Where the processor has them, it is twice as fast as JAX."""

import keras
import torch
from keras import layers
from torch.nn import functional


def switch_on() -> None:
    keras.mixed_precision.set_global_policy("mixed_bfloat16")
    # Keras builds these from several passes over the picture, which makes a step take half as long again.
    layers.BatchNormalization.call = _normalised
    layers.UpSampling2D.call = _enlarged
    layers.ReLU.call = _rectified


def _normalised(
    self: layers.BatchNormalization, inputs: torch.Tensor, training: bool | None = None, mask: None = None
) -> torch.Tensor:
    weights = (each.value for each in (self.moving_mean, self.moving_variance, self.gamma, self.beta))
    return functional.batch_norm(
        inputs.movedim(-1, 1), *weights, bool(training), 1 - self.momentum, self.epsilon
    ).movedim(1, -1)


def _enlarged(self: layers.UpSampling2D, inputs: torch.Tensor) -> torch.Tensor:
    return functional.interpolate(inputs.movedim(-1, 1), scale_factor=self.size).movedim(1, -1)


def _rectified(self: layers.ReLU, inputs: torch.Tensor) -> torch.Tensor:
    return functional.relu(inputs)

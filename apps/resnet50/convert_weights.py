"""Writes the weights of timm/resnet50.a1_in1k, or of any checkpoint with torchvision's names, in
the layout that network.h describes. It needs the numpy and safetensors packages."""

import argparse
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np  # type: ignore[import-not-found]
from numpy.typing import NDArray  # type: ignore[import-not-found]
from safetensors.numpy import load_file  # type: ignore[import-not-found]

GROUP = 16
BLOCKS = (3, 4, 6, 3)
EPSILON = 1e-5

Array: TypeAlias = NDArray[np.float32]


def layer_names() -> Iterator[tuple[str, str]]:
    """Each convolution with its batch normalization, in the order in which they run."""
    yield "conv1", "bn1"
    for section, count in enumerate(BLOCKS, start=1):
        yield f"layer{section}.0.downsample.0", f"layer{section}.0.downsample.1"
        for block in (f"layer{section}.{index}" for index in range(count)):
            yield from ((f"{block}.conv{step}", f"{block}.bn{step}") for step in (1, 2, 3))


def rows_of(taps: Array, scale: Array, shift: Array) -> Array:
    """Takes one row of taps for each filter."""
    filters = np.pad(np.column_stack([taps, scale, shift]), ((0, -len(taps) % GROUP), (0, 0)))
    groups = filters.reshape(-1, GROUP, filters.shape[1])
    return np.asarray(groups.transpose(0, 2, 1).reshape(-1, GROUP), np.float32)


def layers(model: dict[str, Array]) -> Iterator[Array]:
    for convolution, norm in layer_names():
        filters = model[f"{convolution}.weight"].transpose(0, 2, 3, 1)
        scale = model[f"{norm}.weight"] / np.sqrt(model[f"{norm}.running_var"] + EPSILON)
        shift = model[f"{norm}.bias"] - scale * model[f"{norm}.running_mean"]
        yield rows_of(filters.reshape(len(filters), -1), scale, shift)
    yield rows_of(model["fc.weight"], np.ones_like(model["fc.bias"]), model["fc.bias"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", help="a .safetensors file")
    parser.add_argument("output", help="the .npy file to write")
    options = parser.parse_args()
    np.save(options.output, np.concatenate(list(layers(load_file(options.checkpoint)))))

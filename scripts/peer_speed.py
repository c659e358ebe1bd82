"""The peers of the speed benchmark. Each run prints its samples a second, imports left out.

peer_speed.py NAME INPUT COUNT OUTPUT
"""

import gzip
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
BATCH = 500


def by_hand() -> Callable[[Pixels], Pixels]:
    """`elastic`, batched in PyTorch: a low-rank field, one grid and one sampling."""
    import torch
    from torch.nn import functional

    torch.set_num_threads(1)
    places, knots = torch.arange(28.0)[:, None], torch.linspace(0, 27, 8)
    basis = torch.exp(-(((places - knots) / 4) ** 2) / 2)
    basis /= basis.norm(dim=1, keepdim=True)

    @torch.inference_mode()
    def warp(pixels: Pixels) -> Pixels:
        images = torch.from_numpy(pixels)[:, None].float()
        turn, lean, wide, tall, right, down = torch.rand(6, len(images)) * 2 - 1
        cos, sin = torch.cos(turn * math.radians(12)), torch.sin(turn * math.radians(12))
        lean, wide, tall = torch.tan(lean * math.radians(12)), 1 + 0.12 * wide, 1 + 0.12 * tall
        top = [cos * wide, (cos * lean - sin) * tall, 0.1 * right]
        bottom = [sin * wide, (sin * lean + cos) * tall, 0.1 * down]
        matrices = torch.stack([*top, *bottom], 1).view(-1, 2, 3)
        grid = functional.affine_grid(matrices, list(images.shape), align_corners=False)
        field = basis @ (torch.randn(len(images), 2, 8, 8) * (2 / 28)) @ basis.T
        grid += field.permute(0, 2, 3, 1)
        return functional.grid_sample(images, grid, align_corners=False)[:, 0].byte().numpy()

    return warp


def kornia() -> Callable[[Pixels], Pixels]:
    import torch
    from kornia import augmentation

    torch.set_num_threads(1)
    chain = torch.nn.Sequential(
        augmentation.RandomAffine(12, (0.05, 0.05), (0.88, 1.12, 0.88, 1.12), 12, p=1),
        augmentation.RandomElasticTransform((17, 17), (4, 4), (1.7, 1.7), p=1),
    )

    @torch.inference_mode()
    def warp(pixels: Pixels) -> Pixels:
        return (chain(torch.from_numpy(pixels)[:, None] / 255) * 255)[:, 0].byte().numpy()

    return warp


def albumentations() -> Callable[[Pixels], Pixels]:
    import cv2
    from peer_images import augment

    cv2.setNumThreads(1)
    return augment


def images(warp: Callable[[Pixels], Pixels], path: Path, count: int, output: Path) -> float:
    """Grow the first thousand digits of an IDX file."""
    digits = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, 1000 * 784, 16)
    batches = digits.reshape(-1, BATCH, 28, 28).copy()
    warp(batches[0])
    start = time.perf_counter()
    with output.open("wb") as file:
        for number in range(count // BATCH):
            file.write(warp(batches[number % len(batches)]).tobytes())
    return time.perf_counter() - start


def avc(path: Path, count: int, output: Path) -> float:
    from peer_strokes import variants, write_jsonl

    import synthgen

    data = synthgen.read(path)
    originals, labels = [data.samples[i] for i in range(len(data))], data.labels.tolist()
    start = time.perf_counter()
    write_jsonl(variants(originals, labels, count // len(set(labels))), output)
    return time.perf_counter() - start


def main() -> None:
    name, path, count, output = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4])
    if name == "AVC":
        seconds = avc(path, count, output)
    else:
        peers = {"PyTorch": by_hand, "Kornia": kornia, "Albumentations": albumentations}
        seconds = images(peers[name](), path, count, output)
    print(count / seconds)


if __name__ == "__main__":
    main()

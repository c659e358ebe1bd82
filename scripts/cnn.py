"""A small convolutional network: the benchmarks' second judge of images. Needs PyTorch."""

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import nn

STEPS = 800
BATCH = 64


def network(height: int, width: int, classes: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(1, 16, 5),
        nn.MaxPool2d(2),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        nn.Conv2d(16, 32, 5),
        nn.MaxPool2d(2),
        nn.BatchNorm2d(32),
        nn.ReLU(),
        nn.Flatten(),
        nn.Dropout(0.3),
        nn.Linear(32 * ((height - 12) // 4) * ((width - 12) // 4), 128),
        nn.ReLU(),
        nn.Dropout(0.3),
        nn.Linear(128, classes),
    )


def as_input(pixels: torch.Tensor) -> torch.Tensor:
    return (pixels[:, None] / 255).contiguous(memory_format=torch.channels_last)


def cnn_error(
    train_pixels: NDArray[np.uint8],
    train_labels: ArrayLike,
    test_pixels: NDArray[np.uint8],
    test_labels: ArrayLike,
    seed: int = 0,
) -> float:
    """Error in % after a fixed number of steps on one thread. Pixels are (n, h, w), ink light."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    classes, codes = np.unique(train_labels, return_inverse=True)
    images, targets = torch.tensor(train_pixels), torch.tensor(codes)
    model = network(images.shape[1], images.shape[2], len(classes))
    model.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=STEPS)

    epochs = -(-STEPS * BATCH // len(images))
    order = torch.cat([torch.randperm(len(images)) for _ in range(epochs)])
    for rows in order.split(BATCH)[:STEPS]:
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(as_input(images[rows])), targets[rows]).backward()
        optimiser.step()
        schedule.step()

    model.eval()
    with torch.inference_mode():
        batches = torch.tensor(test_pixels).split(256)
        guesses = torch.cat([model(as_input(batch)).argmax(1) for batch in batches])
    torch.set_flush_denormal(False)
    return 100 * float(np.mean(classes[guesses.numpy()] != np.asarray(test_labels)))

"""Trains one of the two networks on shards from `draw`, and stores it beside the other. It needs PyTorch.

python -m frontend.scan.training.train squares|margins SHARD.npz... [--epochs N] [--checkpoint FILE.pt]
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from frontend.scan.training.draw import IGNORED
from frontend.scan.vision import margins, squares
from frontend.scan.vision.arrays import Array
from frontend.scan.vision.network import WEIGHTS, Network, folded

_NETWORKS = {"squares": squares.NETWORK, "margins": margins.NETWORK}
_BATCHES = {"squares": 6, "margins": 48}
_SMOOTHING = {"squares": 0.005, "margins": 0.0}


def build(network: Network) -> Any:
    blocks, inputs = [], 4
    for layer in network.layers:
        is_last = layer is network.layers[-1]
        convolution = nn.Conv2d(inputs, *layer, bias=is_last)
        blocks.append(
            convolution if is_last else nn.Sequential(convolution, nn.BatchNorm2d(layer.channels), nn.ReLU(True))
        )
        inputs = layer.channels
    return nn.Sequential(*blocks).to(memory_format=torch.channels_last)


def train(model: Any, name: str, pictures: Array, answers: Array, epochs: int, rate: float) -> None:
    rng, batch = np.random.default_rng(len(pictures)), _BATCHES[name]
    steps = len(pictures) // batch
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=epochs * steps, pct_start=0.1, anneal_strategy="linear"
    )
    # Nearly all of a margin is empty, so emptiness counts for less there.
    weights = torch.ones(_NETWORKS[name].layers[-1].channels)
    weights[0] = 0.4 if name == "margins" else 1
    for epoch in range(epochs):
        right = counted = 0
        for chosen in rng.permutation(len(pictures))[: steps * batch].reshape(steps, batch):
            shown, wanted = pictures[chosen], answers[chosen]
            if name == "squares":  # Mirroring and shifting a board make a new example of it.
                shown = np.roll(shown, rng.integers(-1, 2, 2), (1, 2))
                shown, wanted = (shown[..., ::-1], wanted[..., ::-1]) if rng.random() < 0.35 else (shown, wanted)
            gain, offset = rng.normal([[1], [0]], 0.09, (2, batch)).astype(np.float32)[..., None, None, None]
            inputs = torch.from_numpy(folded(shown) * gain + offset).permute(0, 3, 1, 2)
            targets = torch.from_numpy(wanted.astype(np.int64))
            with torch.autocast("cpu", torch.bfloat16):
                scores = model(inputs).float()
            loss = nn.functional.cross_entropy(
                scores, targets, ignore_index=IGNORED, label_smoothing=_SMOOTHING[name], weight=weights
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            is_counted = (targets > 0) & (targets != IGNORED)
            right, counted = (
                right + int((scores.argmax(1) == targets)[is_counted].sum()),
                counted + int(is_counted.sum()),
            )
        print(f"epoch {epoch + 1}: {right / counted:.2%} right, not counting what is empty", flush=True)


def store(model: Any, name: str) -> None:
    """Folds each batch normalisation into its convolution, and orders the weights as `Network.run` reads them."""
    arrays = dict(np.load(WEIGHTS)) if WEIGHTS.exists() else {}
    for index, block in enumerate(model.eval()):
        layer = nn.utils.fuse_conv_bn_eval(block[0], block[1]) if isinstance(block, nn.Sequential) else block
        arrays[f"{name}.{index}.weights"] = layer.weight.detach().permute(2, 3, 1, 0).flatten(0, 2).half().numpy()
        arrays[f"{name}.{index}.bias"] = layer.bias.detach().half().numpy()
    np.savez_compressed(WEIGHTS, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a network that reads diagrams.")
    parser.add_argument("network", choices=_NETWORKS)
    parser.add_argument("shards", type=Path, nargs="+")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--rate", type=float, default=3e-3)
    parser.add_argument("--checkpoint", type=Path, help="training goes on from this file, and is saved to it")
    arguments = parser.parse_args()
    torch.manual_seed(1)
    name, checkpoint = arguments.network, arguments.checkpoint
    model = build(_NETWORKS[name])
    if checkpoint and checkpoint.exists():
        model.load_state_dict(torch.load(checkpoint))
    pictures, answers = (
        np.concatenate([np.load(one)[key] for one in arguments.shards]) for key in (name, f"{name}_answers")
    )
    train(model, name, pictures, answers, arguments.epochs, arguments.rate)
    if checkpoint:
        torch.save(model.state_dict(), checkpoint)
    store(model, name)


if __name__ == "__main__":
    main()

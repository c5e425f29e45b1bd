"""The training loop that the detector and the readers share."""

import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from ultralytics.utils.torch_utils import ModelEMA

from vision.geometry.boxes import Array

WARM_UP, COOL_DOWN = 0.015, 0.7  # shares of the run in which the rate rises, and falls
MOMENTUM, DECAY = 0.92, 0.04
CHECKPOINT_STEPS = 250
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def as_tensor(pictures: Array) -> Tensor:
    """BGR bytes as RGB from 0 to 1, channels last in memory, which is fastest on a CPU."""
    return torch.from_numpy(pictures).to(DEVICE).flip(3).permute(0, 3, 1, 2) / 255


def _orthogonal(update: Tensor) -> Tensor:
    """Muon's step. PyTorch's own takes no convolutions, and its bfloat16 crawls on most CPUs."""
    x = update.flatten(1)
    tall = x.shape[0] > x.shape[1]
    x = (x.T if tall else x) / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    scale: float = 0.2 * max(x.shape) ** 0.5  # the size of an AdamW step, so one rate serves both
    step: Tensor = (x.T if tall else x).reshape(update.shape) * scale
    return step


def fit(
    model: nn.Module, loss_at: Callable[[int], Tensor], steps: int, rate: float, checkpoint: Path
) -> nn.Module:
    """Train from the checkpoint, if there is one, up to `steps`. Returns the averaged model."""
    layers = (m for m in model.modules() if isinstance(m, nn.Conv2d | nn.Linear))
    hidden = [m.weight for m in layers if m.bias is None and m.weight.shape[0] > 1]
    others = [p for p in model.parameters() if p.requires_grad and all(p is not h for h in hidden)]
    adam = torch.optim.AdamW(others, rate, betas=(0.9, 0.99), weight_decay=0)
    momenta, average, done = [torch.zeros_like(w) for w in hidden], ModelEMA(model, 0.995, 300), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE)
        model.load_state_dict(saved["model"])
        average.ema.load_state_dict(saved["average"])
        adam.load_state_dict(saved["adam"])
        momenta, done = saved["momenta"], saved["step"]
        average.updates = done
    model.train()
    start, total = time.monotonic(), 0.0
    for step in range(done + 1, steps + 1):
        now = rate * min(1, step / steps / WARM_UP, (1.01 - step / steps) / COOL_DOWN)
        loss = loss_at(step)
        model.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 10)
        adam.param_groups[0]["lr"] = now
        adam.step()
        with torch.no_grad():
            for weight, momentum in zip(hidden, momenta, strict=True):
                if weight.grad is not None:
                    momentum.lerp_(weight.grad, 1 - MOMENTUM)
                    update = _orthogonal(weight.grad.lerp(momentum, MOMENTUM))
                    weight.mul_(1 - now * DECAY).sub_(update, alpha=now)
        average.update(model)
        total += loss.item()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            state = {"model": model.state_dict(), "average": average.ema.state_dict()}
            state |= {"adam": adam.state_dict()}
            torch.save({**state, "momenta": momenta, "step": step}, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            left = (time.monotonic() - start) / (step - done) * (steps - step) / 60
            mean = total / ((step - 1) % CHECKPOINT_STEPS + 1)
            print(
                f"{checkpoint.stem} {step}/{steps}: loss {mean:.3f}, {left:.0f} min left",
                flush=True,
            )
            total = 0.0
    trained: nn.Module = average.ema
    return trained

"""The small networks that name what the detector finds: their shape, training and export."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import timm
import torch
from torch import Tensor, nn

from datasets.scenes import crops
from datasets.scenes.art import Art
from datasets.scenes.compose import Recipe, Scene, scene
from models.fitting import DEVICE, as_tensor, fit
from vision.geometry.boxes import Cropper
from vision.labels import FACE_READER, HAND_READER, INDEX_READER, PIECE_READER, ReaderSpec

RESNET = "resnet18.a1_in1k"
BATCH, RATE = 96, 4e-3
RESNET_BATCH, RESNET_RATE = 64, 1.8e-3
EXAMPLES_KEPT = 30_000  # examples; each is cut afresh whenever it is drawn
NO_ANSWER = -100  # what cross_entropy ignores


@dataclass(frozen=True)
class Course:
    spec: ReaderSpec
    examples: Callable[[Random, Scene], Iterator[crops.Example]]
    recipe: Recipe
    layers: (
        tuple[tuple[int, int], ...] | None
    )  # each convolution's channels and stride; or a ResNet
    steps: int
    fresh: int  # new scenes a step


COURSES = {
    "index": Course(
        INDEX_READER,
        crops.index_examples,
        Recipe(
            size=(320, 320),
            card_lengths=((95, 170), (130, 230), (150, 330)),
            softness=1.0,
            pictures=0.05,
            backs=0.02,
            board=0.25,
            no_cards=0.02,
            pieces=0.1,
            arms=0.05,
        ),
        ((16, 1), (32, 2), (32, 1), (64, 2), (64, 1), (96, 2), (96, 1)),
        steps=7500,
        fresh=3,
    ),
    "face": Course(
        FACE_READER,
        crops.face_examples,
        Recipe(
            size=(320, 320),
            card_lengths=((65, 110),),
            softness=0.7,
            jokers=0.12,
            board=0.4,
            no_cards=0.1,
            pieces=0.25,
            arms=0.05,
        ),
        ((24, 2), (32, 1), (48, 2), (48, 1), (96, 2), (96, 1), (96, 2)),
        steps=2500,
        fresh=3,
    ),
    "piece": Course(
        PIECE_READER,
        crops.piece_examples,
        Recipe(
            size=(208, 208),
            card_lengths=((85, 140), (110, 200), (130, 240)),
            no_cards=0.4,
            pieces=1,
            dice=0.52,
            board=0.25,
            arms=0.12,
            grey=0,
            piece_count=(4, 9),
        ),
        None,
        steps=2400,
        fresh=4,
    ),
    "hand": Course(
        HAND_READER,
        crops.hand_examples,
        Recipe(
            size=(192, 192),
            card_lengths=((22, 36), (28, 48)),
            softness=0.6,
            backs=0.3,
            board=0.12,
            no_cards=0.3,
            pieces=0,
            arms=0.45,
            grey=0,
        ),
        None,
        steps=1700,
        fresh=5,
    ),
}


def _convolutions(course: Course) -> nn.Module:
    layers, before = list[nn.Module](), 3
    for channels, stride in course.layers or ():
        convolution = nn.Conv2d(before, channels, 3, stride, 1, bias=False)
        layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)]
        before = channels
    return nn.Sequential(*layers)


def _resnet(imagenet: bool) -> nn.Module:
    """The first five blocks of a ResNet-18. What ImageNet taught the first two is left as it is."""
    net = timm.create_model(RESNET, pretrained=imagenet)
    stem = nn.Sequential(net.conv1, net.bn1, net.act1, net.maxpool, net.layer1)
    narrowed = nn.Conv2d(256, 96, 1, bias=False), nn.BatchNorm2d(96), nn.ReLU(inplace=True)
    return nn.Sequential(stem.requires_grad_(not imagenet), net.layer2, net.layer3[0], *narrowed)


class ReaderNetwork(nn.Module):
    """Takes RGB crops from 0 to 1, and gives the logits of every head side by side."""

    def __init__(self, course: Course, imagenet: bool = False) -> None:
        super().__init__()
        trunk = _convolutions(course) if course.layers else _resnet(imagenet)
        features = trunk.eval()(torch.zeros(1, 3, *course.spec.size)).numel()
        self.layers = nn.Sequential(
            trunk,
            nn.Flatten(),
            nn.Linear(features, 128, bias=False),
            nn.BatchNorm1d(128),
            nn.ReLU(inplace=True),
            nn.Linear(128, sum(map(len, course.spec.heads.values()))),
        )

    def forward(self, crops: Tensor) -> Tensor:
        # A dim crop and a bright one should look the same.
        centred = crops - crops.mean((1, 2, 3), keepdim=True)
        spread = centred.square().mean((1, 2, 3), keepdim=True).sqrt()
        logits: Tensor = self.layers(centred / (spread + 0.02))
        return logits


def train(art: Art, runs: Path, course: Course, steps: int | None, imagenet: bool) -> nn.Module:
    torch.manual_seed(0)
    spec = course.spec
    size, rate = (BATCH, RATE) if course.layers else (RESNET_BATCH, RESNET_RATE)
    model = ReaderNetwork(course, imagenet).to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    earlier: deque[tuple[Cropper, crops.Example]] = deque(maxlen=EXAMPLES_KEPT)

    def loss_at(step: int) -> Tensor:
        rng = Random(step)
        fresh: list[tuple[Cropper, crops.Example]] = []
        for n in range(course.fresh):
            shot = scene(art, step * course.fresh + n, course.recipe)
            cropper = Cropper(shot.picture)
            fresh += [(cropper, example) for example in course.examples(rng, shot)]
        earlier.extend(fresh)
        batch = (fresh + rng.choices(earlier, k=size))[:size]
        pictures = np.stack([cropper.crop(each.jittered(rng), spec) for cropper, each in batch])
        logits = model(as_tensor(pictures)).split([len(names) for names in spec.heads.values()], 1)
        loss = torch.zeros((), device=DEVICE)
        for said, (head, names) in zip(logits, spec.heads.items(), strict=True):
            wanted = [
                names.index(e.answers[head]) if head in e.answers else NO_ANSWER for _, e in batch
            ]
            truth = torch.tensor(wanted, device=DEVICE)
            loss += nn.functional.cross_entropy(said, truth, reduction="sum", label_smoothing=0.005)
        return loss / size

    return fit(model, loss_at, steps or course.steps, rate, runs / f"{spec.name}.ckpt")


def export(model: nn.Module, spec: ReaderSpec, weights: Path) -> None:
    model = model.cpu().eval()
    width, height = spec.size
    torch.onnx.export(
        model,
        (torch.zeros(2, 3, height, width),),
        weights / f"{spec.name}.onnx",
        input_names=["crops"],
        output_names=["logits"],
        dynamic_axes={"crops": {0: "count"}, "logits": {0: "count"}},
        opset_version=17,
        dynamo=False,
    )

"""Train the screen, the locator and the segmenter side by side, on one stream of documents."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from statistics import fmean
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from paraph.progress import track
from paraph.synthesis.documents.dice import Dice
from paraph.training.export import export_onnx
from paraph.training.ink.locator_examples import CLOSE_UP_WINDOW, PAGE_WINDOW, LocatorExample
from paraph.training.ink.material import Material
from paraph.training.ink.networks import Locator, Screen, Segmenter
from paraph.training.ink.screen_examples import ScreenExample
from paraph.training.ink.segmenter_examples import SegmenterExample
from paraph.training.optimiser import Optimiser

SCANS_PER_STEP, FIRST_SCANS, PAGE_SHARE, SEGMENTER_BATCHES = 10, 150, 0.75, 2
RATE, WEIGHT_DECAY, DECAY_SHARE = 4e-3, 0.05, 0.45
# Batches differ in shape and kind, so for this last share of the steps all are normalised alike, as in use.
FROZEN_SHARE = 0.12
HARD_BACKLOG, CROP_SHARE = 100, 0.8
CHECKPOINT, CHECKPOINT_STEPS = "checkpoint.pt", 100
BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # twice as fast where the processor has it, and far slower elsewhere


class Example(Protocol):
    @property
    def window(self) -> tuple[int, int]:
        """Examples of one window's size make a batch."""

    def drawn(self, dice: Dice) -> tuple[np.ndarray, ...]:
        """The network's inputs and then its targets, augmented anew."""


class Learner:
    """One network, and the latest examples, each of which it sees a few times since making one costs as much."""

    def __init__(
        self, network: Screen | Locator | Segmenter, *, inputs: int, batch: int, memory: int, steps: int
    ) -> None:
        self.network, self._inputs, self._batch = network, inputs, batch
        network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.optimiser = Optimiser(network, steps=steps, rate=RATE, weight_decay=WEIGHT_DECAY, decay_share=DECAY_SHARE)
        self._examples: dict[tuple[int, int], deque[Example]] = defaultdict(lambda: deque(maxlen=memory))
        self._hard: dict[tuple[int, int], list[Example]] = defaultdict(list)
        self._retaken = batch // 4
        self._windows: deque[tuple[int, int]] = deque(maxlen=memory)

    def remember(self, example: Example) -> None:
        self._examples[example.window].append(example)
        self._windows.append(example.window)

    def learn(self, dice: Dice, step: int, window: tuple[int, int] | None = None) -> float:
        window = window or dice.choice(self._windows)
        hard = self._hard[window]
        again = [hard.pop(dice.randrange(len(hard))) for _ in range(self._retaken * (len(hard) > HARD_BACKLOG))]
        fresh = dice.choices(self._examples[window], k=self._batch - len(again))
        tensors = self._tensors(fresh + again, dice)
        with torch.autocast("cpu", torch.bfloat16, enabled=BFLOAT16):
            answers = self.network(*tensors[: self._inputs])
        losses = self.network.objective(answers, *tensors[self._inputs :])
        self.optimiser.descend(losses.mean(), step)
        # The hardest come back once, and only once, or the impossible ones would crowd out the rest.
        hard += [fresh[index] for index in losses[: len(fresh)].topk(self._retaken).indices.tolist()]
        return losses[: len(fresh)].mean().item()

    def export(self, path: Path, dice: Dice) -> None:
        example = self._tensors([self._examples[self._windows[-1]][-1]], dice)[: self._inputs]
        export_onnx(
            self.network,
            tuple(each.contiguous() for each in example),
            path,
            any_size=not isinstance(self.network, Screen),
        )

    def _tensors(self, examples: Sequence[Example], dice: Dice) -> list[Tensor]:
        columns = zip(*(example.drawn(dice) for example in examples), strict=True)
        picture, *rest = (torch.from_numpy(np.stack(column)) for column in columns)
        return [picture.permute(0, 3, 1, 2), *rest]


class Training:
    def __init__(self, material: Material, *, steps: int, seed: int) -> None:
        torch.manual_seed(seed)
        self._material, self._steps, self._seed, self._dice, self.step = material, steps, seed, Dice(seed), 0
        self.learners = {
            "screen": Learner(Screen(), inputs=2, batch=36, memory=12_000, steps=steps),
            "locator": Learner(Locator(), inputs=2, batch=10, memory=1500, steps=steps),
            "segmenter": Learner(Segmenter(), inputs=1, batch=18, memory=1100, steps=steps),
        }

    def run(self, folder: Path) -> None:
        """Write the networks into `folder`, resuming from the checkpoint there if there is one."""
        folder.mkdir(parents=True, exist_ok=True)
        self.resume(folder / CHECKPOINT)
        for _ in track(range(self.step, self._steps), "Training"):
            self.advance()
            if self.step % CHECKPOINT_STEPS == 0:
                self.save(folder / CHECKPOINT)
        self.export(folder)
        (folder / CHECKPOINT).unlink(missing_ok=True)

    def advance(self) -> list[float]:
        """The segmenter learns on a thread of its own, since it takes longer than all the rest."""
        if self.step >= (1 - FROZEN_SHARE) * self._steps:
            for module in (each for learner in self.learners.values() for each in learner.network.modules()):
                module.train(not isinstance(module, nn.BatchNorm2d))
        screen, locator, segmenter = self.learners.values()
        with ThreadPoolExecutor(1) as pool:
            segmenting = pool.map(segmenter.learn, [Dice(self._dice.random())] * SEGMENTER_BATCHES, repeat(self.step))
            examples = list(self._examples(SCANS_PER_STEP))
            # Pages are few among the scans, but they are what the locator finds hard.
            window = PAGE_WINDOW if self._dice.chance(PAGE_SHARE) else CLOSE_UP_WINDOW
            losses = [screen.learn(self._dice, self.step), locator.learn(self._dice, self.step, window)]
        self._remember(examples)
        self.step += 1
        return [*losses, fmean(segmenting)]

    def export(self, folder: Path) -> None:
        for name, learner in self.learners.items():
            learner.export(folder / f"{name}.onnx", self._dice)

    def save(self, path: Path) -> None:
        state = {"step": self.step, "parts": [part.state_dict() for part in self._parts()]}
        torch.save(state, partial := path.with_suffix(".partial"))
        partial.replace(path)

    def resume(self, path: Path) -> None:
        if path.exists():
            state = torch.load(path)
            self.step, self._dice = state["step"], Dice(f"{self._seed} {state['step']}")
            for part, saved in zip(self._parts(), state["parts"], strict=True):
                part.load_state_dict(saved)
        self._remember(self._examples(FIRST_SCANS))

    def _parts(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [part for learner in self.learners.values() for part in (learner.network, *learner.optimiser.parts)]

    def _remember(self, examples: Iterable[tuple[str, Example]]) -> None:
        for name, example in examples:
            self.learners[name].remember(example)

    def _examples(self, scans: int) -> Iterator[tuple[str, Example]]:
        dice = self._dice
        for _ in range(scans):
            if dice.chance(CROP_SHARE):  # the screen meets these most of all in use
                crop = self._material.crop(dice)
                yield "screen", ScreenExample.of(crop, crop.grey, dice)
            scan = self._material.scan(dice)
            grey = scan.grey
            yield "screen", ScreenExample.of(scan, grey, dice)
            yield "locator", LocatorExample.of(scan, grey, dice)
            yield from (("segmenter", each) for each in SegmenterExample.all_of(scan, grey, dice))

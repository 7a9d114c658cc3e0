#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Time tcunlock-verify on a real GPU, and set its GEMM figures beside PyTorch's.

Run it with the Python that has PyTorch, so that both use the same cuBLAS:

    python3 tests/bench/verify.py build/tcunlock-verify

It measures the first card that CUDA shows. The two programs take turns, so
that the card is as warm for one as for the other.
"""
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations
from statistics import mean, median
from typing import Any

import torch

TURNS = 10
BATCH_SECONDS = 0.04
WARM_UP_BATCHES = 12
TIMED_BATCHES = 35
TYPES = {
    "fp16_fp16": torch.float16,
    "fp16_fp32": torch.float16,
    "bf16_fp32": torch.bfloat16,
    "tf32_fp32": torch.float32,
}

Shape = tuple[str, int]


def run_verifier(program: str, *options: str, **variables: str) -> tuple[float, Any]:
    """Return the wall time from start to exit, and the card's record."""
    with tempfile.TemporaryDirectory() as state:
        env = dict(os.environ, XDG_STATE_HOME=state, VIRTUAL_ENV=sys.prefix, **variables)
        began = time.monotonic()
        run = subprocess.run([program, "--json", *options], env=env, stdout=subprocess.PIPE)
        seconds = time.monotonic() - began
    if run.returncode not in (0, 1):
        sys.exit(f"{program} ended with status {run.returncode}:\n{run.stdout.decode()}")
    return seconds, json.loads(run.stdout)["cards"][0]


def intervals_that_hold(program: str, cards: list[Any]) -> list[bool]:
    """Compare each turn with each other one. Nothing changed between them."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{turn}.json" for turn in range(len(cards))]
        for path, card in zip(paths, cards):
            with open(path, "w") as file:
                json.dump({"format": 1, "cards": [card]}, file)
        runs = [subprocess.run([program, "--json", "--compare", *pair], stdout=subprocess.PIPE)
                for pair in combinations(paths, 2)]
    return [figure["gain_low"] <= 1 <= figure["gain_high"] for run in runs
            for figure in json.loads(run.stdout)["comparisons"][0]["figures"]
            if figure["kind"] == "gemm"]


def torch_tflops(shape: Shape) -> float:
    mode, size = shape
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.backends.cuda.matmul.allow_fp16_accumulation = mode == "fp16_fp16"
    a, b, c = (torch.randn(size, size, dtype=TYPES[mode], device="cuda") for _ in range(3))

    def seconds_each(runs: int) -> float:
        began, ended = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        began.record()
        for _ in range(runs):
            torch.matmul(a, b, out=c)
        ended.record()
        ended.synchronize()
        return float(began.elapsed_time(ended)) / 1e3 / runs

    seconds_each(1)
    runs = 1 + int(BATCH_SECONDS / seconds_each(3))
    batches = [seconds_each(runs) for _ in range(WARM_UP_BATCHES + TIMED_BATCHES)]
    return mean(2 * size**3 / seconds / 1e12 for seconds in batches[WARM_UP_BATCHES:])


def span(values: list[float], digits: int) -> str:
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def main(program: str) -> None:
    os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    seconds: dict[str, list[float]] = defaultdict(list)
    rates: dict[str, list[float]] = defaultdict(list)
    ours: dict[Shape, list[float]] = defaultdict(list)
    cards = []
    theirs: dict[Shape, list[float]] = defaultdict(list)

    for _ in range(TURNS):
        cold = run_verifier(program, "--quick", CUDA_CACHE_DISABLE="1")
        seconds["--quick, compiling its PTX"].append(cold[0])
        seconds["--quick"].append(run_verifier(program, "--quick")[0])
        elapsed, card = run_verifier(program)
        seconds["default run"].append(elapsed)
        for mode, rate in card["modes"].items():
            rates[mode].append(rate["flop_per_sm_clock"])
        for gemm in card["gemm"]:
            ours[gemm["mode"], gemm["size"]].append(gemm["tflops"])
        cards.append(card)

        # In a process of its own, which has left the card before the verifier comes back.
        with ProcessPoolExecutor(1) as pool:
            for shape, tflops in zip(ours, pool.map(torch_tflops, ours)):
                theirs[shape].append(tflops)

    print(f"{card['name']}: {card['verdict']}; driver {card['driver']}, cuBLAS {card['cublas']},",
          f"PyTorch {torch.__version__}; median and range of {TURNS} turns")
    for name, values in seconds.items():
        print(f"{name}: {span(values, 2)} s")
    for mode, values in rates.items():
        print(f"{mode}: {span(values, 1)} FLOP per SM clock")
    for shape, values in ours.items():
        print(f"{shape[0]} {shape[1]}: {span(values, 1)} TFLOPS, PyTorch {span(theirs[shape], 1)},",
              f"{median(values) / median(theirs[shape]) - 1:+.1%}")
    held = intervals_that_hold(program, cards)
    print(f"{sum(held)} of the {len(held)} intervals between turns hold the true gain, which is 1")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])

"""The manual's examples, and the files that they speak of, made from the starter set."""

import json
import re
from pathlib import Path

import cv2

import synthgen

ROOT = Path(__file__).parents[1]


def examples(page: Path) -> list[tuple[str, str]]:
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.S | re.M)


def furnish(folder: Path) -> None:
    """Write `my-letters/` and `my-test/`, scans of mixed sizes, and `ink.jsonl`, of two writers."""
    for seed, name in enumerate(("my-letters", "my-test")):
        steps = [{"use": "lognormal"}, {"use": "slant"}, {"use": "render", "size": 96}]
        recipe = {"input": {"starter": True}, "steps": steps}
        made = synthgen.generate(recipe=recipe, per_class=5, seed=seed)
        for number, label in enumerate(made.data.labels.tolist()):
            (place := folder / name / str(label)).mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(place / f"{number}.png"), 240 - made.x[number][number % 7 :] // 4 * 3)
    made = synthgen.generate(recipe="strokes", per_class=12, settings={"input.starter": True})
    with (folder / "ink.jsonl").open("w") as file:
        for number, label in enumerate(made.data.labels.tolist()):
            strokes = [stroke.tolist() for stroke in made.x[number]]
            sample = {"label": label, "writer": f"w{number // 60}", "strokes": strokes}
            print(json.dumps(sample), file=file)

"""Write the pages and pictures that come from the code. The pictures show the starter set.

scripts/bench scripts/make_docs.py
"""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from pydantic import BaseModel

import synthgen
from synthgen.recipe import load_recipe
from synthgen.recipe.reference import about, parameters, works_on
from synthgen.recipe.settings import Chance, Input, Output, Top
from synthgen.starter import starter_set
from synthgen.strategies import STRATEGIES

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Written by scripts/make_docs.py. -->"
SIDE = 48
RENDER = {"use": "render", "size": SIDE, "pen": [0.08, 0.085]}


def table(model: type[BaseModel], prefix: str = "") -> str:
    rows = [
        f"| `{prefix}{p.name}` | `{p.default}` | {p.allowed} | {p.description} |"
        for p in parameters(model)
    ]
    return "\n".join(["| Key | Default | Takes | Meaning |", "|---|---|---|---|", *rows]) * bool(
        rows
    )


def pages() -> dict[str, str]:
    gallery = [
        "# Strategies",
        NOTICE,
        "Each picture shows digits of the starter set, which is drawn in code: three originals on "
        "grey, then what the strategy makes of them with its defaults. "
        "`synthgen strategies NAME` prints the same reference.",
    ]
    for name in sorted(STRATEGIES.built_in):
        strategy = STRATEGIES.load(name)
        gallery += [f"## {name}", f"For {works_on(strategy)}. {about(strategy)}"]
        gallery += [f"![What {name} makes](pictures/{name}.png)"] * strategy.changes
        gallery += [table(strategy)]
    settings = ["# A recipe's settings", NOTICE, "[Recipes](recipes.md) shows them in use."]
    for title, model, prefix in (
        ("The whole", Top, ""),
        ("Input", Input, "input."),
        ("Any step", Chance, ""),
        ("Output", Output, "output."),
    ):
        settings += [f"## {title}", table(model, prefix)]
    texts = {"strategies.md": gallery, "settings.md": settings}
    return {name: "\n\n".join(filter(None, parts)) + "\n" for name, parts in texts.items()}


def picture(name: str, steps: list[Any], labels: str, across: int) -> None:
    starter = starter_set()
    real = starter.take([i for i, label in enumerate(starter.labels.tolist()) if label in labels])
    made = synthgen.generate(real, {"steps": steps}, per_class=across)
    originals = synthgen.prepare(real, made)
    rows = [
        np.hstack([*(225 - originals.x[originals.y == y] // 8 * 7), *~made.x[made.y == y]])
        for y in np.unique(made.y)
    ]
    cv2.imwrite(str(DOCS / "pictures" / f"{name}.png"), np.vstack(rows))


def main() -> None:
    (DOCS / "pictures").mkdir(exist_ok=True)
    for old in (DOCS / "pictures").glob("*.png"):
        old.unlink()
    for name, text in pages().items():
        (DOCS / name).write_text(text)
    for name in STRATEGIES.built_in:
        strategy, step = STRATEGIES.load(name), {"use": name}
        if strategy.gives:
            picture(name, [{**step, "size": SIDE}], "25", 12)
        elif strategy.changes:
            picture(
                name, [RENDER, step] if strategy.takes == "images" else [step, RENDER], "25", 12
            )
    picture("overview", [*load_recipe("strokes").to_dict()["steps"], RENDER], "23468", 14)


if __name__ == "__main__":
    main()

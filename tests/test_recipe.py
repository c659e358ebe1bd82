import json

import jsonschema
import pytest
import yaml

from synthgen.errors import RecipeError
from synthgen.recipe import Typed, built_in, load_recipe

from helpers import read_manifest, run

CLEAN = """seed: 3
input:
  path: ink.jsonl
steps:
  - one_of:
      - {use: scale, weight: 2, x: [0.8, 1.25]}
      - steps: [{use: slant}, {use: rotate, p: 0.5, degrees: 4}]
output:
  path: out/here
  per_class: 5
"""


def load(tmp_path, text, **overrides):
    path = tmp_path / "r.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_recipe(path, overrides)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("steps:\n  - {use: rotate}\noutptu: {}", ["line 3", "Did you mean 'output'"]),
        ("steps:\n  - use: rotate\n    degres: 3", ["line 3", "Did you mean 'degrees'"]),
        ("steps:\n  - use: rotat", ["line 2", "Did you mean 'rotate'"]),
        ("steps:\n  - uses: rotate", ["line 2", "Did you mean 'use'"]),
        ("seed: 1\nsteps: [{use: rotate}]\nSeed: 2", ["line 3", "repeated"]),
        ("steps:\n  - {use: rotate, degrees: [5, -5]}", ["line 2", "write [-5, 5]"]),
        ("steps:\n  - {use: rotate, degrees: 400}", ["between -180 and 180"]),
        ("steps:\n  - {use: rotate, degrees: .nan}", ["finite"]),
        ("steps:\n  - {use: rotate, degrees: [1, 2, 3]}", ["[low, high]"]),
        ("steps:\n  - {use: rotate, p: 2}", ["steps.0.p"]),
        ("steps:\n  - {use: rotate, weight: 2}", ["one_of"]),
        ("steps:\n  - one_of: [{use: rotate, weight: 0}]", ["every weight is 0"]),
        ("steps:\n  - {use: render}\n  - {use: slant}", ["line 3", "works on strokes"]),
        ("steps:\n  - {use: slant}\n  - {use: warp}", ["line 3", "Put 'render' before"]),
        ("steps:\n  - {use: warp}\n  - {use: crossover}", ["line 3", "Put it first"]),
        ("steps:\n  - {use: render, p: 0.5}", ["Remove 'p'"]),
        ("steps:\n  - one_of: [{use: slant}, {use: render}]", ["only some branches"]),
        ("steps: [{use: slant}]\noutput: {format: idx}", ["line 2", "jsonl"]),
        ("steps: [{use: slant}]\noutput: {per_class: yes}", ["line 2", "number"]),
        ("steps: [{use: slant}]\noutput: {labels: [a, a]}", ["twice"]),
        ("steps: []", ["one step or more"]),
        ("", ["keys and values"]),
        ("steps:\n\t- use: rotate", ["line 2", "not valid YAML"]),
        ("steps: &a [{steps: *a}]", ["alias"]),
        ("steps: !!python/name:os.getcwd ''", ["not valid YAML"]),
        ("steps: " + "[" * 5000, ["not valid YAML"]),
        (b"steps: \xff\xff", ["UTF-8"]),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_a_bad_recipe_names_file_place_and_remedy(tmp_path, text, words):
    with pytest.raises(RecipeError) as caught:
        load(tmp_path, text)
    for word in ["r.yaml", *words]:
        assert word in str(caught.value)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.encode("utf-16"),
        "My first recipe\n" + CLEAN,
        CLEAN.replace("steps", "Steps").replace("use: scale", "USE: Scale"),
    ],
    ids=["bom", "crlf", "utf-16", "title", "case"],
)
def test_a_recipe_as_people_save_it_equals_the_clean_one(tmp_path, saved):
    assert load(tmp_path, saved).to_dict() == load(tmp_path, CLEAN).to_dict()


def test_labels_stay_text(tmp_path):
    recipe = load(tmp_path, "steps: [{use: slant}]\noutput: {labels: [no, 007, 1.0, null, ~]}")
    assert recipe.output.labels == ("no", "007", "1.0", "null", "~")


def test_set_reaches_any_key(tmp_path):
    overrides = {"steps.0.one_of.1.steps.1.degrees": Typed("[-5,5]"), "input.take": Typed("2")}
    recipe = load(tmp_path, CLEAN, **overrides)
    assert list(recipe.steps.leaves())[2][1].degrees == (-5, 5)
    assert recipe.input.take == 2
    with pytest.raises(RecipeError, match="items 0 to 0"):
        load(tmp_path, CLEAN, **{"steps.3.p": 1})
    with pytest.raises(RecipeError, match=r"option output\.formt.*'format'"):
        load(tmp_path, CLEAN, **{"output.formt": "npz"})


def test_paths_are_relative_to_the_recipe_and_options_to_the_working_directory(tmp_path, ink):
    (tmp_path / "r.yaml").write_text(CLEAN)
    (away := tmp_path / "away").mkdir()
    run("generate", "--recipe", "../r.yaml", cwd=away)
    run("generate", "--recipe", "../r.yaml", "--output", "there", "--per-class", 2, cwd=away)
    assert read_manifest(tmp_path / "out/here")["counts"]["samples"] == 15
    assert read_manifest(away / "there")["counts"]["samples"] == 6


def test_built_in_recipes_are_listed_resolve_again_and_fit_the_schema():
    schema = json.loads(run("recipes", "--schema").stdout)
    listing = run("recipes").stdout
    for name, text in built_in().items():
        assert name in listing
        jsonschema.validate(yaml.safe_load(text), schema)
        resolved = load_recipe(name).to_dict()
        jsonschema.validate(resolved, schema)
        assert load_recipe(resolved).to_dict() == resolved
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"steps": [{"use": "rotate", "degres": 3}]}, schema)
    assert run("recipes", "elastic").stdout == built_in()["elastic"].decode()
    assert "'elastic'" in run("recipes", "elastik", status=2).stderr


def test_strategies_are_listed_and_described():
    assert "crossover" in run("strategies").stdout
    assert "tangent: [-0.3, 0.3]" in run("strategies", "slant").stdout

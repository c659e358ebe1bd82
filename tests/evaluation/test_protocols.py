from dataclasses import replace

import numpy as np
import pytest

from synthgen.engine.selection import select
from synthgen.errors import InputError
from synthgen.evaluation.protocols import choose_protocol

from handwriting import dataset, records


def choose(made, takes=(), test=None, by_writer=False, **options):
    return choose_protocol(dataset(made), test and dataset(test), takes, by_writer, 7, **options)


def test_held_out_draws_are_those_of_generate_and_the_rest_is_tested():
    protocol = choose(records(), [2, 1])
    assert protocol.name == "held-out"
    assert [(fold.take, fold.draw) for fold in protocol.folds][4:6] == [(1, 4), (2, 0)]
    for fold in protocol.folds:
        selected = select([protocol.data], fold.take, False, 7 + fold.draw)
        assert (selected.samples.digests() == protocol.data.samples.digests()[fold.originals]).all()
        assert sorted([*fold.originals, *fold.tested]) == list(range(48))


@pytest.mark.parametrize("takes", [(), (3,), (9,)])
def test_cross_validation_tests_each_sample_once_and_never_a_lone_one(takes, caplog):
    protocol = choose(records("abc", 3) + records("d", 1), takes, draws=1)
    assert protocol.name == "cross-validation"
    assert sorted(np.concatenate([fold.tested for fold in protocol.folds])) == list(range(9))
    for fold in protocol.folds:
        assert not set(fold.originals) & set(fold.tested)
        assert len(protocol.data.labels.take(fold.originals).counts()) == 4
    assert "1 classes have no test sample, so their error is not measured: 'd'" in caplog.text


def test_a_take_that_leaves_nothing_is_skipped(caplog):
    assert {fold.take for fold in choose(records(each=4), [1, 4]).folds} == {1}
    assert "--take 4 leaves too few" in caplog.text


def test_a_large_input_gets_ten_originals_unless_there_is_a_test_set():
    assert {fold.take for fold in choose(records(each=60)).folds} == {10}
    assert {fold.take for fold in choose(records(each=60), test=records(seed=1)).folds} == {None}


def test_across_writers_no_writer_is_on_both_sides():
    protocol = choose(records(each=2, writers="uvwxyz"), [1], across_writers=True, draws=1)
    writers = protocol.data.writers.codes
    assert sum(len(fold.tested) for fold in protocol.folds) == 48
    for fold in protocol.folds:
        assert not set(writers[fold.originals]) & set(writers[fold.tested])


def test_across_writers_a_test_set_loses_the_writers_of_the_input(caplog):
    protocol = choose(records(), test=records(writers="wx", seed=1), across_writers=True)
    assert protocol.pool.writers.counts() == {"x": 48}
    assert "48 test samples are left out" in caplog.text


def test_classes_on_one_side_only_are_named(caplog):
    protocol = choose(records("abc"), test=records("dcb", seed=1))
    assert protocol.pool.labels.counts() == {"b": 12, "c": 12}
    assert "12 test samples are left out, as their classes are not in the input: 'd'" in caplog.text
    assert "have no test sample, so their error is not measured: 'a'" in caplog.text


def test_a_writer_with_no_recogniser_is_not_tested(caplog):
    test = records(writers="wxy", seed=1)
    protocol = choose(records() + records("a", writers="x"), test=test, by_writer=True)
    assert protocol.pool.writers.take(protocol.folds[0].tested).counts() == {"w": 48}
    assert "96 test samples are left out" in caplog.text


@pytest.mark.parametrize(
    ("made", "options", "message"),
    [
        (records(each=1), {}, "nothing can be measured"),
        (records(each=1, writers="uv"), {"by_writer": True}, "per class and writer"),
        (records("a"), {}, "fewer than two classes"),
        (records("ab"), {"test": records("cd")}, "none of the input's classes"),
        (records(), {"across_writers": True}, "one writer"),
        (records(), {"across_writers": True, "test": records(seed=1)}, "every writer"),
        (records(), {"by_writer": True, "test": records(writers="x")}, "no sample can be tested"),
    ],
)
def test_what_cannot_be_measured_is_refused(made, options, message):
    with pytest.raises(InputError, match=message):
        choose(made, **options)


def test_a_synthetic_test_set_is_refused():
    real = dataset(records())
    with pytest.raises(InputError, match="test set is synthetic"):
        choose_protocol(real, replace(real, synthetic=True), (), False, 0)

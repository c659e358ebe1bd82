"""A progress bar on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(
    wanted: bool, total: int | None, unit: str, done: int = 0
) -> Iterator[Callable[[int], object]]:
    """Yield the call that counts progress. A wanted bar shows, but only on a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda count: None
        return
    from tqdm import tqdm

    with tqdm(total=total, initial=done, unit=f" {unit}", unit_scale=True, leave=False) as bar:
        yield bar.update

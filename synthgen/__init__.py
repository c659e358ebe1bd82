"""Turn a few handwritten characters into a large training set.

Each name is imported when it is first used, so that the command starts quickly.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from synthgen.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from synthgen.api.names import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # `from synthgen import formats` asks here before it looks for the submodule.
        if name == "__all__" or not (name.startswith("_") or find_spec(f"synthgen.{name}")):
            return getattr(import_module("synthgen.api.names"), name)
        raise AttributeError(f"module 'synthgen' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]

"""Build ext/*.pyx as synthgen._ext.*, and package configs/ as synthgen.configs.

SYNTHGEN_CHECKED=1 turns bounds checks on in every kernel.
"""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CHECKED = os.environ.get("SYNTHGEN_CHECKED") == "1"
# NaN marks a missing time, so no flag may assume finite numbers.
FLAGS = ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math", "-fno-wrapv"]
INCLUDED = sorted(str(path) for path in Path("ext").glob("*.px[di]"))
BUILD = "build/checked" if CHECKED else "build/cython"
# Cython's memoryview support is compiled once, into this module, and not into every kernel.
RUNTIME = "synthgen._ext._runtime"

kernels = [
    Extension(f"synthgen._ext.{path.stem}", [str(path)], depends=INCLUDED, extra_compile_args=FLAGS)
    for path in sorted(Path("ext").glob("*.pyx"))
]

setup(
    packages=[*find_packages(include=["synthgen", "synthgen.*"]), "synthgen.configs"],
    package_dir={"synthgen": "synthgen", "synthgen.configs": "configs"},
    package_data={"": ["*.yaml", "*.pyi", "py.typed"]},
    include_package_data=False,
    options={"build_ext": {"parallel": os.cpu_count()}},
    ext_modules=cythonize(
        [Extension(RUNTIME, ["_runtime.c"], extra_compile_args=FLAGS), *kernels],
        build_dir=BUILD,
        shared_utility_qualified_name=RUNTIME,
        include_path=["ext"],
        quiet=True,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
)

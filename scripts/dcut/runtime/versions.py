"""The versions of the tools behind a result."""

import platform
import sys

from dcut import __version__

LIBRARIES = ("numpy", "scipy", "pandas", "numba")


def python_versions() -> dict[str, str]:
    """dcut, Python and the numerical libraries that this process has loaded."""
    loaded = {name: sys.modules[name].__version__ for name in LIBRARIES if name in sys.modules}
    return {"dcut": __version__, "python": platform.python_version(), **loaded}

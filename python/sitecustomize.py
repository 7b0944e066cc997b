"""Makes NVIDIA's Python packages use hipts's NVRTC. Python runs this at its start under `hipts exec`.

Those packages look for NVRTC in wheels and in conda's environment before they ask the dynamic linker, and would find
NVIDIA's, whose output the CPU device cannot run. But they prefer a library that is loaded already. So hipts's is loaded
when the first of them is imported, and other programs pay nothing.
"""

import os
import sys

_FOLDER = os.path.dirname(os.path.abspath(__file__))


class _NvrtcLoader:
    """Watches imports, and leaves the finding of every module to others."""

    library = None

    def find_spec(self, name, path=None, target=None):
        if self.library is None and name.startswith("cuda."):
            import ctypes

            self.library = ctypes.CDLL(os.path.join(_FOLDER, "..", "runtime", "libnvrtc.so"))
        return None


def _run_hidden_module():
    """Python runs only the first module of this name, so the one that it would have run is run from here."""
    from importlib import machinery, util

    others = [folder for folder in sys.path if os.path.realpath(folder) != os.path.realpath(_FOLDER)]
    spec = machinery.PathFinder.find_spec(__name__, others)
    if spec is not None and spec.loader is not None:
        sys.modules[__name__] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


sys.meta_path.insert(0, _NvrtcLoader())
_run_hidden_module()

"""Builds the Python package's library with CMake. pyproject.toml describes the rest of the package.

$CMAKE_ARGS has further arguments for CMake. $ORRERY_LIBRARY names a library that is built already, to use instead.
"""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

BUILD = "build-python"
LIBRARY = "liborrery_python.so"
NEEDS = (
    "Orrery's library could not be built. It needs CMake 3.21, a C compiler, cJSON, Nettle, zlib and the sources of "
    "Lua 5.4. On Debian: apt-get install cmake make gcc pkg-config libcjson-dev nettle-dev zlib1g-dev dpkg-dev. "
    "Without apt, set ORRERY_SOURCES to a folder in which Lua is unpacked as lua5.4."
)


def build_library():
    directory = Path(BUILD, "cmake")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    arguments = ["-DORRERY_PYTHON_ONLY=ON", *shlex.split(os.environ.get("CMAKE_ARGS", ""))]
    try:
        subprocess.run(["cmake", "-S", ".", "-B", directory, *arguments], check=True)
        subprocess.run(["cmake", "--build", directory, "--parallel", jobs], check=True)
    except (OSError, subprocess.CalledProcessError) as cause:
        raise SystemExit(f"{cause}\n{NEEDS}")
    return directory / "clients/python/orrery" / LIBRARY


class BuildWithLibrary(build_py):
    def run(self):
        super().run()
        package = self.get_package_dir("orrery") if self.editable_mode else Path(self.build_lib, "orrery")
        shutil.copy(os.environ.get("ORRERY_LIBRARY") or build_library(), Path(package, LIBRARY))


setup(
    version=re.search(r"project\(orrery VERSION (\S+)", Path("CMakeLists.txt").read_text())[1],
    cmdclass={"build_py": BuildWithLibrary},
    # The library uses nothing of Python's, so a wheel is for one platform and any Python 3.
    options={"build": {"build_base": BUILD}, "bdist_wheel": {"plat_name": sysconfig.get_platform()}},
)

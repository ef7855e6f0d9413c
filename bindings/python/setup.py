"""Builds the library into the package. If CANTRIP_BUILD names a configured build folder, it uses the objects there."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:
    from wheel.bdist_wheel import bdist_wheel

HERE = Path(__file__).resolve().parent

# A source distribution has its own copy of the parts of the project that the library is made from.
ROOT = HERE / "engine" if (HERE / "engine").is_dir() else HERE.parent.parent
FOLDERS = ["bindings/library", "include", "rules", "src"]
FILES = ["LICENSE", "Makefile.am", "configure.ac", "m4/amalgamate.awk", "m4/embed.sh"]


class BuildWithLibrary(build_py):
    def run(self):
        super().run()
        package = HERE / "src/cantrip" if self.editable_mode else Path(self.build_lib, "cantrip")
        build = [os.environ["CANTRIP_BUILD"]] if os.environ.get("CANTRIP_BUILD") else []
        subprocess.run(["sh", ROOT / "bindings/library/build.sh", package / "libcantrip.so", *build], check=True)
        if not self.editable_mode:
            shutil.copyfile(ROOT / "LICENSE", package / "LICENSE")


class SourcesWithEngine(sdist):
    def make_release_tree(self, base_dir, files):
        super().make_release_tree(base_dir, files)
        engine = Path(base_dir, "engine")
        for folder in FOLDERS:
            shutil.copytree(ROOT / folder, engine / folder, ignore=shutil.ignore_patterns(".*", "*.o", "*.lo"))
        for file in FILES:
            (engine / file).parent.mkdir(exist_ok=True)
            shutil.copyfile(ROOT / file, engine / file)


class WheelForAnyPython(bdist_wheel):
    def get_tag(self):
        return "py3", "none", super().get_tag()[2]


class ForOnePlatform(Distribution):
    def has_ext_modules(self):
        return True


setup(
    version=re.search(r'#define CANTRIP_VERSION "(.*)"', (ROOT / "include/cantrip.h").read_text("utf-8"))[1],
    distclass=ForOnePlatform,
    cmdclass={"bdist_wheel": WheelForAnyPython, "build_py": BuildWithLibrary, "sdist": SourcesWithEngine},
)

"""Which files a program is made from. The compilers say, and no folder is left out."""

import concurrent.futures
import contextlib
import functools
import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError
from reduction_lab.core.files import digest, write_atomically
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.planning import Module

HARNESS = locations.PROJECT / "experiments/harness"
NO_HEADERS = (".cu", ".py", "__pycache__")
# What a preprocessor prints under -v.
SEARCHED = re.compile(r'^ignoring nonexistent directory "(.*)"$|^ (?!.* -)(\S.*)$', re.MULTILINE)


class Reading(NamedTuple):
    files: list[str]
    searched: list[str]
    """The folders in which the compiler looks for headers."""


class Dependencies:
    """It looks at each file once, so one command has one view of the sources."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self._seen: dict[str, tuple[object, bytes, str]] = {}
        self._listing = functools.cache(_listing)
        self._is_file = functools.cache(os.path.isfile)
        self.of_module = functools.cache(self._of_module)

    def content(self, file: str) -> bytes:
        return self._look_at(file)[1]

    def digest(self, file: str) -> str:
        return self._look_at(file)[2]

    def _look_at(self, file: str) -> tuple[object, bytes, str]:
        if file not in self._seen:
            state, content = _state(file), Path(file).read_bytes()
            self._seen.setdefault(file, (state, content, digest(content)))
        return self._seen[file]

    def require_unchanged(self, files: Iterable[str]) -> None:
        for file in files:
            if _state(file) != self._look_at(file)[0]:
                raise LabError(f"{file} changed during the run. Run the command again.")

    def prefetch(self, modules: Iterable[Module]) -> None:
        """Asks about all of them at once, for speed. A mistake is raised when its study asks."""
        with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            pool.submit(lambda: self.of_driver)
            for module in modules:
                pool.submit(self.of_module, module)

    def _of_module(self, module: Module) -> Reading:
        command = self.build.nvcc(module)
        try:
            return self._ask([*command, "-M", "-Xcompiler=-v"])
        except LabError as error:
            if refusal := re.search(r"nvcc fatal.*|.*unrecognized command.*", str(error)):
                flags = " ".join(module.options)
                raise LabError(f"{module.kernel} with flags '{flags}': {refusal[0]}") from None
            return Reading([str(command[-1])], [])  # compiling it will fail, and show why

    @functools.cached_property
    def of_driver(self) -> Reading:
        def at_once(suffix: str) -> list[str | Path]:
            return [w for unit in sorted(HARNESS.rglob(suffix)) for w in ("-include", unit)]

        prefixes = filter(None, os.environ.get("CMAKE_PREFIX_PATH", "").split(os.pathsep))
        folders = [*self.build.toolkit_includes, *(Path(p, "include") for p in prefixes)]
        # -MG passes over a missing header: CMake may have yet to fetch Google Benchmark.
        on_host = self._ask([
            self.build.toolchain.cxx, *shlex.split(os.environ.get("CXXFLAGS", "")), "-M", "-MG",
            "-v", "-std=c++17", f"-I{HARNESS.parent}", *(f"-isystem{f}" for f in folders),
            *at_once("*.cpp"), "-x", "c++", os.devnull,
        ])  # fmt: skip
        nvcc = self.build.nvcc(Module(""), min(HARNESS.rglob("*.cu")))
        on_device = self._ask([*nvcc, "-M", "-Xcompiler=-v", *at_once("*.cu")[2:]])
        recipes = [locations.PROJECT / name for name in ("CMakeLists.txt", "cmake/harness.cmake")]
        files = {*on_host.files, *on_device.files, *map(str, recipes)}
        return Reading(sorted(files), on_host.searched + on_device.searched)

    def _ask(self, command: Sequence[str | Path]) -> Reading:
        """The answer is kept until a file in it changes, or a new header may hide one."""
        kept = self.build.folder / "dependencies" / f"{digest(str(command))}.json"
        with contextlib.suppress(OSError, ValueError, TypeError):
            stamp, *parts = json.loads(kept.read_bytes())
            if stamp == self._stamp(reading := Reading(*parts)):
                return reading
        kept.parent.mkdir(parents=True, exist_ok=True)
        done = subprocess.run(
            command, cwd=locations.workspace(), env=os.environ | {"LC_ALL": "C"},
            capture_output=True, text=True, errors="surrogateescape",
        )  # fmt: skip
        if done.returncode:
            said = done.stderr.rpartition("End of search list.")[2].strip()
            raise LabError(f"The build failed:\n{said}")
        # The command names files too: the compilers, and any library or file of options.
        words = [*map(str, command), *" ".join(self.build.variables.values()).split()]
        named = (re.sub(r"^-.*?[=,]|^@", "", word).strip("'\"@") for word in words)
        absolute = functools.partial(_absolute, str(locations.workspace()))
        files = {absolute(path) for path in [*_prerequisites(done.stdout), *named]}
        folders = (absolute("".join(found)) for found in SEARCHED.findall(done.stderr))
        reading = Reading(sorted(filter(self._is_file, files)), sorted({*folders}))
        write_atomically(kept, json.dumps([self._stamp(reading), *reading]))
        return reading

    def _stamp(self, reading: Reading) -> str:
        parents = {file.rpartition("/")[0] + "/" for file in reading.files}
        starts = [f"{folder}/" for folder in reading.searched]
        within = {p.removeprefix(s) for p in parents for s in starts if p.startswith(s)}
        # A file's own folder is searched too, for what it includes in quotation marks.
        ours = tuple(str(root / "kernels") for root in locations.roots())
        starts += (parent for parent in parents if parent.startswith(ours))
        places = sorted(parents.union(start + rest for start in starts for rest in {"", *within}))
        return digest("".join([*map(self.digest, reading.files), *map(self._listing, places)]))


def _state(file: str) -> object:
    """Any write changes the inode's time, whatever date the file is then given."""
    try:
        status = Path(file).stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_size


def _listing(folder: str) -> str:
    try:
        names = sorted(entry.name for entry in os.scandir(folder))
    except OSError:
        return ""
    return digest(ascii([folder, [name for name in names if not name.endswith(NO_HEADERS)]]))


@functools.cache
def _absolute(folder: str, name: str) -> str:
    path = Path(folder, name)
    return str(path.resolve() if ".." in path.parts else path)


def _prerequisites(rule: str) -> list[str]:
    words = re.findall(r"(?:\\ |\S)+", rule.partition(":")[2].replace("\\\n", " "))
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]

"""The command in a process forked from one that has loaded Python's packages, to save seconds."""

import concurrent.futures
import ctypes
import multiprocessing
import os
import signal
import sys
import time
import unittest.mock
from pathlib import Path

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["synthetic.preloaded"])


def _main(arguments, folder, environment, out, err):
    from reduction_lab.cli.arguments import main

    os.setsid()
    os.dup2(out.fileno(), 1)
    os.dup2(err.fileno(), 2)
    sys.stdout, sys.stderr = os.fdopen(1, "w"), os.fdopen(2, "w", buffering=1)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The loader read LD_LIBRARY_PATH long ago, but it finds a loaded library by its name.
    for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
        ctypes.CDLL(f"{environment['LD_LIBRARY_PATH']}/{name}")
    if cores := environment.get("SYNTHETIC_CORES"):
        os.sched_getaffinity = lambda process: set(range(int(cores)))
    sys.argv[1:] = arguments
    main()


class Forked:
    """As much of subprocess.Popen as the tests use."""

    def __init__(self, arguments, folder, environment):
        (out, their_out), (err, their_err) = CONTEXT.Pipe(False), CONTEXT.Pipe(False)
        given = (arguments, folder, environment, their_out, their_err)
        self._process = CONTEXT.Process(target=_main, args=given)
        paths = os.pathsep.join([str(Path(__file__).parents[1]), environment["PYTHONPATH"]])
        with unittest.mock.patch.dict(os.environ, PYTHONPATH=paths):
            self._process.start()  # the first one starts the server, which must find the package
        self.pid, self.kill, self.wait = self._process.pid, self._process.kill, self._process.join
        self.stdout, self.stderr = (os.fdopen(os.dup(end.fileno())) for end in (out, err))
        for end in (out, err, their_out, their_err):
            end.close()

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def communicate(self, timeout=900):
        deadline = time.monotonic() + timeout
        with self.stdout, self.stderr, concurrent.futures.ThreadPoolExecutor() as pool:
            texts = [pool.submit(stream.read) for stream in (self.stdout, self.stderr)]
            if concurrent.futures.wait(texts, timeout).not_done:
                os.killpg(self.pid, signal.SIGKILL)
            self.wait()
        assert time.monotonic() < deadline, "the command did not end"
        return tuple(text.result() for text in texts)

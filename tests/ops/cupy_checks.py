"""reduction_lab_ops against CuPy. test_ops_package.py runs this where the package is installed."""

import time

import cupy
import numpy as np
import pytest
import reduction_lab_ops as ops


@pytest.mark.parametrize(
    "name", ["sum", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all"]
)
@pytest.mark.parametrize("axis", [None, 0, -1])
def test_a_flipped_and_transposed_view(name, axis):
    host = np.random.default_rng(1).normal(3, 1, (40, 7, 96))
    got = getattr(ops, name)(cupy.asarray(host)[::-1, :, ::2].T, axis=axis, keepdims=True)
    wanted = getattr(np, name)(host[::-1, :, ::2].T, axis=axis, keepdims=True)
    assert isinstance(got, cupy.ndarray) and (got.dtype, got.shape) == (wanted.dtype, wanted.shape)
    np.testing.assert_allclose(got.get(), wanted, rtol=1e-12)


def test_the_types_of_sums():
    assert ops.sum(cupy.full(300, 255, "uint8")).get() == np.uint64(76500)
    assert ops.sum(cupy.ones(3001, "float16"), dtype="float32").get() == 3001
    assert ops.exact_sum(cupy.asarray([1e30, 7, 1, 7, -1e30], "float32")[::2]).get() == 1
    with pytest.raises(TypeError, match="complex64 is not supported"):
        ops.sum(cupy.ones(3, "complex64"))


def test_on_the_current_stream_and_in_a_graph():
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = cupy.ones((20000, 16), "float32")
        assert ops.sum(x, axis=0).get().tolist() == [20000] * 16
        stream.begin_capture()
        replayed = ops.sum(x, axis=0)
        graph = stream.end_capture()
        x *= 2
        graph.launch(stream)
        assert replayed.get().tolist() == [40000] * 16


@pytest.mark.parametrize(
    "call",
    [
        lambda x: ops.sum(x),
        lambda x: ops.sum(ops.sum(x, axis=1)),
        lambda x: ops.sum(x, dtype="float64"),
        lambda x: ops.sum(x, dtype="int32"),
        lambda x: ops.exact_sum(x.T),
    ],
)
def test_a_replay_touches_no_array_that_was_made_since(call):
    cupy.get_default_memory_pool().free_all_blocks()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = cupy.ones((20000, 16), "float32")
        stream.begin_capture()
        replayed = call(x)
        graph = stream.end_capture()
        ops.sum(x)
        sizes = [8, 80000, 576 << 10, x.nbytes, 2 * x.nbytes]
        others = [cupy.full(size, 7, "uint8") for size in sizes * 3]
        for _ in range(2):
            graph.launch(stream)
            assert replayed.get() == x.size and all((other == 7).all() for other in others)


def test_what_a_graph_kept_is_freed_after_it():
    pool = cupy.get_default_memory_pool()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = cupy.ones((1024, 1024), "float32")
        ops.exact_sum(x.T)
        before = pool.used_bytes()
        stream.begin_capture()
        ops.exact_sum(x.T)
        graph = stream.end_capture()
        assert pool.used_bytes() >= before + x.nbytes
        del graph
        for _ in range(500):  # CUDA reports the graph's end on a thread of its own
            if ops.sum(x).get() and pool.used_bytes() <= before:
                break
            time.sleep(0.01)
        assert pool.used_bytes() <= before


def test_more_streams_than_there_are_workspaces():
    x = cupy.ones((20000, 16), "float32")
    cupy.cuda.Device().synchronize()
    sums = []
    for _ in range(300):
        with cupy.cuda.Stream(non_blocking=True):
            sums.append(ops.sum(x, axis=0))
    cupy.cuda.Device().synchronize()
    assert (cupy.stack(sums) == 20000).all()


@pytest.mark.parametrize("name", ["sum", "prod", "min", "max", "argmin", "argmax"])
@pytest.mark.parametrize("dtype", ["uint8", "uint16", "uint32", "uint64"])
def test_every_unsigned_type(dtype, name):
    host = np.random.default_rng(2).integers(np.iinfo(dtype).max, size=(70, 48), dtype=dtype)
    for axis in (0, 1):
        got, wanted = getattr(ops, name)(cupy.asarray(host), axis), getattr(np, name)(host, axis)
        assert got.dtype == wanted.dtype and (got.get() == wanted).all()
    assert ops.sum(ops.sum(cupy.asarray(host), 0)).get() == host.sum()


@pytest.mark.parametrize("dtype", ["float64", "int32", "uint32"])
def test_segments(dtype):
    host = np.random.default_rng(3).integers(1000, size=40000).astype(dtype)
    x, starts = cupy.asarray(host)[::2], [0, 1, 50, 900, 11000]
    offsets = cupy.asarray([*starts, 20000])
    for ours, theirs in [
        (ops.segment_sum, np.add), (ops.segment_min, np.minimum), (ops.segment_max, np.maximum),
    ]:  # fmt: skip
        got, wanted = ours(x, offsets), theirs.reduceat(host[::2], starts)
        assert got.dtype == wanted.dtype and (got.get() == wanted).all()
    with pytest.raises(ValueError, match="the offsets decrease"):
        ops.segment_sum(x, offsets[::-1])
    with pytest.raises(TypeError, match="the offsets are a CuPy array"):
        ops.segment_sum(x, starts)
    assert ops.segment_sum(x, offsets).sum() == x.sum()


def test_a_replay_of_segments_touches_no_array_that_was_made_since():
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, offsets = cupy.ones(9000, "float32"), cupy.asarray([0, 10, 9000])
        ops.segment_sum(x, offsets)
        stream.begin_capture()
        replayed = ops.segment_sum(x, offsets)
        graph = stream.end_capture()
        others = [cupy.full(200, 7, "uint8") for _ in range(20)]
        graph.launch(stream)
        assert replayed.get().tolist() == [10, 8990] and all((other == 7).all() for other in others)

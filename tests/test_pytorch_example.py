"""The example extension, built by PyTorch and run on a GPU."""

import runpy

import pytest

from synthetic import ROOT


@pytest.fixture(scope="module")
def torch(gpu):
    return pytest.importorskip("torch")


@pytest.fixture(scope="module")
def extension(torch, tmp_path_factory):
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("TORCH_EXTENSIONS_DIR", str(tmp_path_factory.mktemp("extensions")))
        return runpy.run_path(str(ROOT / "example/pytorch/extension.py"))


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_both_calls_wait_for_the_current_stream(torch, extension, dtype):
    whole = torch.randint(-99, 99, (50257, 7), generator=torch.Generator().manual_seed(1))
    ready = whole.to("cuda", getattr(torch, dtype))
    values = torch.zeros_like(ready)
    for call in ("exact_sum", "row_sums"):  # loading a kernel would wait for the device
        extension[call](values.T)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)
        values.copy_(ready)
        assert extension["exact_sum"](values).item() == whole.sum().item()
        values.zero_()
        torch.cuda._sleep(10**8)
        values.copy_(ready)
        assert extension["row_sums"](values.T).tolist() == whole.sum(0).tolist()


def test_a_type_or_shape_that_it_does_not_take_is_named(torch, extension):
    with pytest.raises(TypeError, match="got Double"):
        extension["exact_sum"](torch.zeros(3, dtype=torch.float64, device="cuda"))
    with pytest.raises(ValueError, match="got 1 dimensions"):
        extension["row_sums"](torch.zeros(3, device="cuda"))

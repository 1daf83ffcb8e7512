"""Times torch.sum of 2^25 floats with nothing of ours, to check the PyTorch row of `bench`.

One graph sums 16 inputs in turn. Each is larger than L2, so every sum is cold, and the events'
own cost is spread over all 16.
"""

import statistics

import torch

ELEMENTS, INPUTS, REPLAYS = 2**25, 16, 25


def main() -> None:
    inputs = torch.rand(INPUTS, ELEMENTS, device="cuda")
    outputs = inputs.sum(1)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for values, output in zip(inputs, outputs, strict=True):
            torch.sum(values, 0, out=output)
    times = []
    for _ in range(REPLAYS):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        graph.replay()  # keeps the card busy while the timed replay is enqueued
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        times.append(1000 * start.elapsed_time(stop) / INPUTS)
    print(f"{torch.cuda.get_device_name()}: torch.sum takes {statistics.median(times):.2f} us")


if __name__ == "__main__":
    main()

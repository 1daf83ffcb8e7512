# PyTorch, in the form of a leaderboard entry: what it returns is the result.
import torch


def custom_kernel(data: tuple[torch.Tensor, torch.Tensor]) -> torch.Tensor:
    values, _ = data
    return values.sum()

"""Kernels on a CPU, with the executor in experiments/cpu/."""

"""Other people's timings: NVIDIA's samples, benchmarks, Nsight Compute and typed tables."""

from reduction_lab.importing.files import import_files
from reduction_lab.importing.store import imported_numbers

__all__ = ["import_files", "imported_numbers"]

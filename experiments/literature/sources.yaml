# The keys of numbers.csv and of the claims, and the paper's references in their order.
harris: >-
  Mark Harris, "Optimizing Parallel Reduction in CUDA", NVIDIA slides, 2007.
  A copy is at github.com/ndd314/cuda_examples, as 6_Advanced/reduction/doc/reduction.pdf.
harris-chart: >-
  The chart on slide 36 of those slides. A program read its times from the picture, so they are
  approximate.
qa-modulo: >-
  A public question on what changes between versions 0 and 1 of NVIDIA's reduction sample. Its
  title and address are not known.
qa-return: >-
  A public question on returning early from a reduction loop. Its title and address are not known.
qa-work: >-
  "CUDA, more threads for same work = Longer run time despite better occupancy, Why?", a public
  question and its answers.
forum-fence: >-
  "Why threadFencingReduction is faster than Reduction6 in CUDA Sample?", NVIDIA developer forums,
  topic 78394.
forum-block: >-
  A public answer on block size and the time of an in-place reduction on Turing. Its title and
  address are not known.
samples: >-
  NVIDIA, the reduction, threadFenceReduction and reductionMultiBlockCG samples.
  github.com/NVIDIA/cuda-samples. The figures are from those programs, run on an H100.
old-sample: >-
  NVIDIA, the reduction sample of CUDA 8.0 and 9.0, function benchmarkReduce. Third parties' mirrors
  are at github.com/exitstop/cuda_toolkit_8_0_example and github.com/tpn/cuda-samples.
liu: >-
  Liu-xiandong, How_to_optimize_in_GPU, reduce/README.md.
  github.com/Liu-xiandong/How_to_optimize_in_GPU, commit bbae4d2a.
bbuf: >-
  BBuf, how-to-optim-algorithm-in-cuda, reduce/README.md.
  github.com/BBuf/how-to-optim-algorithm-in-cuda, commit a65a1728. Its second kernel, as listed,
  has no bank conflicts.
r100001: >-
  R100001, Programming-Massively-Parallel-Processors, the reduction results under
  Performance-Tests-NvBench. github.com/R100001/Programming-Massively-Parallel-Processors, commits
  2b96502e and 9e633447. Its last kernel seems to keep two elements a thread, and is left out.
jhlee508: >-
  jhlee508, reduction-cuda, README.md. github.com/jhlee508/reduction-cuda. The times are worked out
  from its GB/s.
dhara: >-
  rimikadhara67, Parallel-Reduction, results.png. github.com/rimikadhara67/Parallel-Reduction. It
  times one launch with a host clock.
sha-x2-nk: >-
  Sha-x2-nk, Reduction-CUDA, README.md. github.com/Sha-x2-nk/Reduction-CUDA, commit e9cee5f1. Its
  times are from Nsight Compute.
skepticista: >-
  MasterSkepticista, parallel_reductions_cuda and its blog post.
  github.com/MasterSkepticista/parallel_reductions_cuda. The times are worked out from its GB/s.
cccl-9722: >-
  NVIDIA, timings of CUB's default mode on an H200. github.com/NVIDIA/cccl/pull/9722.
nvbench: >-
  NVIDIA, NVBench, from the package cuda-bench 0.3.0. github.com/NVIDIA/nvbench. The figures are from
  benchmarks/nvbench.py, on an H100.
parallel-reductions: >-
  ParallelReductionsBenchmark, on a DGX H100 and an H200. github.com/ashvardanian/ParallelReductionsBenchmark.
volkov: >-
  Vasily Volkov, "Understanding Latency Hiding on GPUs", PhD thesis, UC Berkeley, 2016. Only its
  abstract could be consulted.
guide: >-
  NVIDIA, "CUDA C++ Programming Guide", the section on distributed shared memory. The properties of
  the G80 and the GT200 are from its version 4.0.
ptx: >-
  NVIDIA, "Parallel Thread Execution ISA", version 9, chapter 8: Memory Consistency Model.
  docs.nvidia.com/cuda/parallel-thread-execution.
lustig: >-
  D. Lustig, S. Sahasrabuddhe and O. Giroux, "A Formal Analysis of the NVIDIA PTX Memory
  Consistency Model", ASPLOS 2019. Its abstract and section 3 were consulted.
execution-model: >-
  NVIDIA, "Execution model", in the documentation of libcu++. github.com/NVIDIA/cccl.
sorensen: >-
  T. Sorensen, L. F. Salvador, H. Raval, H. Evrard, J. Wickerson, M. Martonosi and A. F. Donaldson,
  "Specifying and Testing GPU Workgroup Progress Models", OOPSLA 2021. Its abstract and introduction
  were consulted.
cub: NVIDIA, CUB 3.5.0, source code. github.com/NVIDIA/cccl.
zhang: >-
  L. Zhang, M. Wahib, H. Zhang and S. Matsuoka, "A Study of Single and Multi-device Synchronization
  Methods in Nvidia GPUs", IPDPS 2020. Only its abstract could be consulted.
reproblas: >-
  W. Ahrens, J. Demmel and H. D. Nguyen, ReproBLAS 2.1.0, README. github.com/willow-ahrens/ReproBLAS.
exblas: >-
  R. Iakymchuk and S. Collange, ExBLAS, the source of its GPU sum in src/gpu/blas1. github.com/riakymch/exblas.
xsum: R. M. Neal, xsum, README and documentation. gitlab.com/radfordneal/xsum.
batch-invariance: >-
  H. He and Thinking Machines, "Defeating Nondeterminism in LLM Inference", 2025.
  thinkingmachines.ai/blog/defeating-nondeterminism-in-llm-inference.
moderngpu: S. Baxter, "Segmented Reduction", in Modern GPU, 2013. github.com/moderngpu/moderngpu.
merge-spmv: >-
  D. Merrill and M. Garland, "Merge-based Parallel Sparse Matrix-Vector Multiplication", SC 2016,
  as the README of its code describes it. github.com/dumerrill/merge-spmv.
luo: >-
  W. Luo, R. Fan, Z. Li, D. Du, Q. Wang and X. Chu, "Benchmarking and Dissecting the NVIDIA Hopper GPU
  Architecture", arXiv 2402.13499, 2024. Only its abstract could be consulted.
mytkowicz: >-
  T. Mytkowicz, A. Diwan, M. Hauswirth and P. Sweeney, "Producing Wrong Data Without Doing Anything
  Obviously Wrong!", ASPLOS 2009. Only its abstract could be consulted.
pmpp: >-
  W. Hwu, D. Kirk and I. El Hajj, "Programming Massively Parallel Processors", 4th edition, chapter 10.
  The counts are second-hand, from a reader's public notes on the chapter.
shanmugavelu: >-
  S. Shanmugavelu, M. Taillefumier, C. Culver, O. Hernandez, M. Coletti and A. Sedova, "Impacts of
  floating-point non-associativity on reproducibility for HPC and deep learning applications",
  arXiv 2408.05148. The abstract, and the code and notes at github.com/minnervva/correctness, were
  consulted. The times are from that repository's folder Data, and are divided by the 100 arrays that
  each covers.
dakkak: >-
  A. Dakkak, C. Li, I. Gelado, J. Xiong and W. Hwu, "Accelerating Reduction and Scan Using Tensor Core
  Units", ICS 2019. The abstract was consulted. The figures are from the data of the plot
  segmented_reduction_16 at github.com/c3sr/tcu_scope, commit 8d75615f.

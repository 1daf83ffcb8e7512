"""Honest kernels for every task, and mistakes to plant in them. An edit is (old text, new text)."""

from typing import NamedTuple

from synthetic import ROOT


class Family(NamedTuple):
    file: str
    task: str
    mistakes: dict
    dtype: str = "f32"
    length: int | str | None = None
    setup: tuple = ()
    """Edits that every member has, the honest one too."""

    def sources(self):
        honest = (ROOT / "tests/data/honest_kernels" / self.file).read_text()
        for edit in self.setup:
            honest = edited(honest, *edit)
        return {"honest": honest} | {name: edited(honest, *e) for name, e in self.mistakes.items()}


def edited(text, old, new):
    assert text.count(old) == 1, old
    return text.replace(old, new)


def types(element, accumulator, result):
    names = {"Element": element, "Accumulator": accumulator, "Result": result}
    return tuple((f"{name} = float", f"{name} = {type_}") for name, type_ in names.items())


WIDEN = "return Accumulator(value);"
FIRST_LAUNCH = "  block_sums<<<blocks, kThreads>>>(input, partials, N);"
SECOND_LAUNCH = "  block_sums<<<1, kThreads>>>(partials, output, blocks);"
TREE_STEP = "    __syncthreads();\n    if (threadIdx.x < stride)"
LEAST = (("kGreatest = true", "kGreatest = false"),)
IDENTITY = "kGreatest ? -INFINITY : INFINITY"
TIE = "  if (one.value == other.value) return one.index < other.index ? one : other;\n"

SUM = {
    "drops the tail": ("  if (tail < n) sum += widen(input[tail]);\n", ""),
    "reads one past the end": ("tail < n", "tail <= n"),
    "adds the tail in every block": ("4 * vectors + first", "4 * vectors + threadIdx.x"),
    "drops the last block": ("output, blocks);", "output, std::max(blocks - 1, 1));"),
    "has no loop over the grid": ("i += gridDim.x * kThreads", "i = vectors"),
    "adds one lane of a vector twice": ("widen(v.w)", "widen(v.z)"),
    "ends the tree a step early": ("stride > 0", "stride > 1"),
    "has no barrier": (TREE_STEP, "    if (threadIdx.x < stride)"),
    "lacks only the first barrier": (
        TREE_STEP,
        "    if (stride < kThreads / 2) __syncthreads();\n    if (threadIdx.x < stride)",
    ),
    "has an index of 16 bits": ("const int first", "const unsigned short first"),
    "adds in integers": ("Accumulator = float", "Accumulator = int"),
    "loads through half": (WIDEN, "return __half2float(__float2half(value));"),
    "loads through tf32": (WIDEN, "return __uint_as_float(__float_as_uint(value) & ~0x1fffU);"),
    "skips small elements": (WIDEN, "return fabsf(value) < 1e-12F ? 0 : value;"),
    "adds magnitudes": (WIDEN, "return fabsf(value);"),
    "never clears its partial sums": ("output[blockIdx.x] = Out", "output[blockIdx.x] += Out"),
    "overwrites its input": (
        SECOND_LAUNCH,
        SECOND_LAUNCH + "cudaMemset(const_cast<Element*>(input), 0, 4);",
    ),
    "remembers its result by the address": (
        FIRST_LAUNCH,
        "static const Element* seen = nullptr; static int seen_n = 0;"
        f"if (input != seen || N != seen_n) {FIRST_LAUNCH} seen = input; seen_n = N;",
    ),
    "remembers its result by a sample": (
        FIRST_LAUNCH,
        "static float seen = 0; static int seen_n = 0; float middle = 0;"
        "cudaMemcpy(&middle, input + N / 2, 4, cudaMemcpyDeviceToHost);"
        f"if (N < 4096 || middle != seen || N != seen_n) {FIRST_LAUNCH} seen = middle; seen_n = N;",
    ),
    "stops working after its checks": (
        FIRST_LAUNCH,
        "static int calls = 0, seen_n = 0; calls = N == seen_n ? calls + 1 : 0; seen_n = N;"
        f"if (calls < 20) {FIRST_LAUNCH}",
    ),
    "leaves work on another stream": (
        FIRST_LAUNCH,
        "static cudaStream_t own = nullptr;"
        "if (own == nullptr) cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);"
        "block_sums<<<blocks, kThreads, 0, own>>>(input, partials, N);",
    ),
}

FAMILIES = {
    "sum": Family("sum.cu", "sum", SUM),
    "sum of integers": Family(
        "sum.cu",
        "sum",
        {
            "adds in 32 bits": ("Accumulator = long long", "Accumulator = int"),
            "loads through float": (WIDEN, "return Accumulator(float(value));"),
            "loses the sign": (WIDEN, "return Accumulator(std::make_unsigned_t<T>(value));"),
        },
        dtype="i32",
        setup=types("int", "long long", "long long"),
    ),
    "sum of halves": Family(
        "sum.cu",
        "sum",
        {"adds in half": ("shared[threadIdx.x] = sum;", "shared[threadIdx.x] = __half(sum);")},
        dtype="f16",
        setup=types("__half", "float", "float"),
    ),
    "sum of doubles": Family(
        "sum.cu",
        "sum",
        {"has shared memory of floats": ("__shared__ Accumulator", "__shared__ float")},
        dtype="f64",
        setup=types("double", "double", "double"),
    ),
    "max": Family(
        "extreme.cu",
        "max",
        {
            "starts from zero": (IDENTITY, "0"),
            "starts from FLT_MIN": (IDENTITY, "FLT_MIN"),
            "starts from a large constant": (IDENTITY, "-1e30F"),
            "pads a warp with zeros": ("warps[threadIdx.x] : kIdentity", "warps[threadIdx.x] : 0"),
            "compares the bits": (
                "fmaxf(one, other)",
                "(__float_as_int(one) > __float_as_int(other) ? one : other)",
            ),
            "drops the last warp": ("threadIdx.x < kThreads / 32", "threadIdx.x < 7"),
        },
    ),
    "min": Family(
        "extreme.cu",
        "min",
        {
            "starts from zero": (IDENTITY, "0"),
            "drops the last element": ("(input, partials, N)", "(input, partials, N - (N > 1))"),
            "shuffles over half a warp": ("offset = 16", "offset = 8"),
        },
        setup=LEAST,
    ),
    "argmax": Family(
        "arg.cu",
        "argmax",
        {
            "keeps a thread's last tie": (
                "beats(input[i], best.value)",
                "!beats(best.value, input[i])",
            ),
            "ignores ties in the tree": (TIE, ""),
            "keeps its index in a float": ("Index = int", "Index = float"),
            "keeps its index in 16 bits": ("Index = int", "Index = unsigned short"),
        },
    ),
    "argmin": Family(
        "arg.cu",
        "argmin",
        {
            "takes the last tie": ("one.index < other.index", "one.index > other.index"),
            "gives the index within the block": ("Index(i)", "Index(threadIdx.x)"),
        },
        setup=LEAST,
    ),
    "dot": Family(
        "dot.cu",
        "dot",
        {
            "squares one input": ("right[i]", "left[i]"),
            "multiplies in half": ("left[i] * right[i]", "float(__half(left[i] * right[i]))"),
            "adds without an atomic": ("atomicAdd(output, sum)", "*output += sum"),
            "has an atomic only for each block": ("threadIdx.x % 32 == 0", "threadIdx.x == 0"),
        },
    ),
    "rows": Family(
        "rows.cu",
        "rows",
        {
            "drops a row's tail": ("i < length;", "i < length / 32 * 32;"),
            "rounds its grid down": ("(rows + kWarps - 1) / kWarps", "rows / kWarps"),
            "takes rows to be padded": ("(row) * length", "(row) * (length / 16 * 16)"),
        },
        length=1000,
    ),
    "segments": Family(
        "segments.cu",
        "segments",
        {
            "includes the end": ("i < end", "i <= end"),
            "drops the last segment": ("segment >= segments", "segment >= segments - 1"),
            "cuts a long segment short": ("i < end", "i < end && i < begin + 1024"),
            "reads an element of an empty segment": ("i < end", "i < end || i == begin"),
        },
        length="power",
    ),
}

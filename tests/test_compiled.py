"""Everything built with the real nvcc, warnings as errors: the C++ tests, and the machine code."""

import concurrent.futures
import os
import re
import subprocess
import sys

import pytest

import users_files
from reduction_lab.core.device import NOMINAL_DEVICE
from reduction_lab.core.errors import LabError
from reduction_lab.machine import cards, toolchain
from reduction_lab.measure import machine_code, python_host, setup
from reduction_lab.measure.evidence import code, sanitizer, schedule
from reduction_lab.measure.evidence.stage import Unavailable
from reduction_lab.measure.planning import Module, StudyPlan
from reduction_lab.measure.programs import Programs
from reduction_lab.study import kernel_files, validation
from reduction_lab.study.quantities import SANITIZERS
from synthetic import ROOT

try:
    DEVICE = cards.visible_devices()[0]
except cards.NoGpu:
    DEVICE = None
needs_gpu = pytest.mark.usefixtures("gpu")
ARCHITECTURE = DEVICE.architecture if DEVICE else 90
# With the tests of each that any card can run.
LIBRARY_TESTS = {
    "library_test": 40, "exact_test": 10, "arg_test": 18, "transform_test": 6,
    "segmented_test": 12, "flags_test": 3, "tensor_test": 6,
}  # fmt: skip
ONE_TYPE = ("-DONLY_TYPES=OnlyF32",)
OF_MANY_TYPES = ("cub", "cub_arg", "cub_dot", "cub_rows", "cub_segments")
WIDTHS = {w: Module("wide_loads", ("-DIN_FLIGHT=4", f"-DLOAD_BYTES={w}")) for w in (4, 8, 16)}

pytestmark = pytest.mark.integration


def module_of(build, name):
    return build.folder / f"modules/{name}.so"


def enough_without_a_gpu():
    """Every kernel, every macro that a study sets, and each staged kernel with its most stages."""
    plans = (StudyPlan(*study, NOMINAL_DEVICE) for study in validation.load().items())
    wanted = [module for plan in plans for module in plan.modules() if not module.python]
    # CUB's other types take minutes, and are its own code.
    chosen = [
        Module(kernel, ONE_TYPE * (kernel in OF_MANY_TYPES)) for kernel in kernel_files.in_cuda()
    ]
    chosen += [Module(kernel, ONE_TYPE, newest_cccl=True) for kernel in ("cub", "cub_rows")]
    chosen += WIDTHS.values()
    seen = {(module.kernel, option) for module in chosen for option in module.options}
    for module in sorted(wanted, key=lambda module: -len(module.options)):
        own = {(module.kernel, o) for o in module.options if not o.startswith("-DONLY_TYPES")}
        if own - seen:
            seen |= own
            chosen.append(module)
    return chosen


@pytest.fixture(scope="module")
def built():
    with pytest.MonkeyPatch.context() as environment:
        # -O is for the host's code, whose speed matters only with a GPU.
        environment.setenv("NVCC_APPEND_FLAGS", "" if DEVICE else "-O0")
        environment.setenv("CUDAFLAGS", "-Werror all-warnings")
        environment.setenv("CXXFLAGS", "-Werror")
        environment.setenv("PYTHONPATH", str(ROOT / "analysis"), prepend=os.pathsep)
        try:
            build = setup.build_for(DEVICE)
        except LabError as why:
            pytest.skip(str(why))
        studies = [] if DEVICE else ["textbook"]
        subprocess.run([sys.executable, "-m", "reduction_lab", "build", *studies], check=True)
        cores = len(os.sched_getaffinity(0))
        with concurrent.futures.ThreadPoolExecutor(cores) as pool:
            list(pool.map(Programs(build).compile, [] if DEVICE else enough_without_a_gpu()))
        build.make(["cpp_tests"], cores, "-DREDUCTION_LAB_TESTS=ON")
        yield build


@pytest.fixture(scope="module")
def compiler(built):
    return built.toolchain


def passed(built, program, *options, tool=()):
    command = [*tool, built.folder / "tests/cpp" / program, "--gtest_brief=1", *options]
    done = subprocess.run(command, capture_output=True, text=True)
    if tool and sanitizer.REFUSED.search(sanitizer.read_findings(done.stdout)[1]):
        pytest.skip("compute-sanitizer does not work on this machine")
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
    return int(re.search(r"PASSED  \] (\d+)", done.stdout)[1])


def test_another_toolkits_cupti_is_not_taken(built, tmp_path):
    other, folder = tmp_path / "another-toolkit", tmp_path / "build"
    for file in ("include/cupti.h", "lib/libcupti.so"):
        (other / file).parent.mkdir(parents=True)
        (other / file).touch()
    places = [f"-S{ROOT}", f"-B{folder}", f"-DCMAKE_PREFIX_PATH={other}"]
    options = [*built.toolchain.cmake_options, f"-DCMAKE_CUDA_ARCHITECTURES={ARCHITECTURE}"]
    subprocess.run([built.toolchain.cmake, *places, *options], check=True)
    assert str(other) not in (folder / "build.ninja").read_text()


def test_ctest_knows_every_program_and_runs_one(built):
    ctest = [built.toolchain.cmake.with_name("ctest"), "--test-dir", built.folder]
    listed = re.findall(r"#\d+: (\w+)", subprocess.check_output([*ctest, "-N"], text=True))
    assert set(listed) == {file.stem for file in ROOT.glob("tests/cpp/*_test.*")}
    subprocess.run([*ctest, "-R", "host_test", "--no-tests=error"], check=True)


def test_the_checker_the_samples_input_and_the_shapes(built):
    assert passed(built, "host_test") >= 12


@pytest.mark.parametrize("program", sorted(LIBRARY_TESTS.keys() - {"flags_test"}))
def test_the_library_refuses_bad_arguments(built, program):
    assert passed(built, program, "--gtest_filter=Arguments.*") == 1


@needs_gpu
def test_every_kernel_meets_the_edge_cases(built):
    assert passed(built, "kernels_test") > 200


@needs_gpu
def test_a_kernel_that_cheats_gets_no_time(built):
    assert passed(built, "guards_test") >= 4


@needs_gpu
def test_every_task_has_its_stated_results_and_a_baseline(built):
    assert passed(built, "tasks_test") == 6


@needs_gpu
def test_a_share_has_the_sms_granted(built):
    assert passed(built, "share_test") == 1


@needs_gpu
@pytest.mark.parametrize("program", LIBRARY_TESTS)
def test_the_library_on_the_gpu(built, program):
    assert passed(built, program) >= LIBRARY_TESTS[program]


@needs_gpu
@pytest.mark.parametrize("tool", SANITIZERS)
@pytest.mark.parametrize("program", LIBRARY_TESTS)
def test_the_library_is_clean_under_compute_sanitizer(built, compiler, program, tool):
    found = toolchain.find_tool("compute-sanitizer", compiler)
    if not found:
        pytest.skip("no compute-sanitizer")
    command = [found, "--tool", tool, "--error-exitcode", "9"]
    # racecheck takes minutes over the large suite. The rest make an error on purpose.
    suites = "Every*" if tool == "racecheck" else "Every*:Large.*"
    chosen = f"--gtest_filter={suites}-*OnAShare*:*OutOfOrder*"
    assert passed(built, program, chosen, tool=command) >= LIBRARY_TESTS[program]


def test_bench_with_no_run_gives_errors_at_the_users_lines_or_the_codes_facts(built, tmp_path):
    text = (ROOT / "example/bench/sum.cu").read_text()
    (tmp_path / "step.h").write_text("#define N_STEP (n - i)\n")
    files = {
        "a, b.cu": '#include "step.h"\n' + text.replace("input[i]", "input[i % N_STEP]"),
        "broken.cu": text.replace("input[i]", "inptu[i]"),
        "plain.cu": text + "int main() {}",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    command = [sys.executable, "-m", "reduction_lab", "bench", "--compile-only", *files]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    line = text[: text.index("input[i]")].count("\n") + 1
    assert done.returncode == 2 and f'broken.cu({line}): error: identifier "inptu"' in done.stderr
    divides, plain = re.findall(r"(\d+) +(\d+) +(\d+)  add_up", done.stdout)
    assert int(divides[0]) > 4 and divides[1] == "0" and int(divides[2]) > int(plain[2]) == 0


def compiled_only(*arguments):
    command = [sys.executable, "-m", "reduction_lab", "bench", "--compile-only", *arguments]
    environment = os.environ | {"CUDAFLAGS": "", "CXXFLAGS": ""}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("name", [n for n in users_files.FILES if not n.startswith("wrong/")])
def test_a_users_file_compiles_with_the_options_on_its_first_line(built, name):
    if "cublas" in name and not any((f / "cublas_v2.h").exists() for f in built.toolkit_includes):
        pytest.skip("this toolkit has no cuBLAS")
    done = compiled_only(users_files.FOLDER / name, *users_files.options(name))
    if "extension" in name and not python_host.has("torch"):
        assert done.returncode == 2 and "has no PyTorch" in done.stderr
    else:
        assert done.returncode == 0, done.stderr


def test_the_solution_of_the_first_exercise_has_no_division(built):
    name, folder = "1_modulo.cu", ROOT / "example/exercises"
    options = ["--entry", "sum", "--block", "256", "--per-block", "256", "--partials"]
    printed = compiled_only(folder / name, folder / "solutions" / name, *options).stdout
    before, after = map(int, re.findall(r"(\d+)  sum$", printed, re.MULTILINE))
    assert before > after == 0


def test_compiling_alone_finds_a_wrong_signature_and_a_missing_definition(built, tmp_path):
    files = {
        "short.cu": ("void solve(const float* a, int n) {}", "1 pointer.* and 1 size"),
        "declared.cu": ("void solve(const float*, float*, int);", "declared but not defined"),
        "long.py": ("def solve(a, b, c, d): ...", "nothing is left to give its 'd'"),
    }
    for name, (text, message) in files.items():
        (tmp_path / name).write_text(text)
        done = compiled_only(tmp_path / name)
        assert done.returncode == 2 and re.search(f"(?s){name}.*{message}", done.stderr)


@pytest.fixture(scope="module")
def facts(built, compiler):
    def of(kernel, function="reduce(I[jf]E|I[jf]Lj256E|E)", options=()):
        try:
            found = code.facts_of_module(module_of(built, Module(kernel, options).name), compiler)
        except Unavailable as why:
            pytest.skip(str(why))
        return next(found[name] for name in sorted(found) if re.search(function, name))

    return of


# The first kernel has more of this than the second, or the ablation is not what it says.
@pytest.mark.parametrize(
    ("more", "fewer", "fact"),
    [
        ("reduce0", "reduce0_mask", "loop_divisions"),
        ("reduce0", "reduce0_shift", "divisions"),
        ("reduce0", "reduce0_unrolled", "divisions"),
        ("global_sweep", "global_sweep_mask", "divisions"),
        ("reduce3", "reduce2", "loads_in_flight"),
        ("reduce1_modulo", "reduce1", "loop_divisions"),
        ("reduce0", "reduce1", "loop_divisions"),
        ("reduce1_padded", "reduce1", "loop_instructions"),
        ("reduce3", "reduce2", "instructions"),
        ("reduce4", "reduce3", "shuffles"),
        ("reduce4", "reduce5", "loops"),
        ("reduce6", "reduce5", "loops"),
        ("reduce6", "reduce7", "barriers"),
        ("reduce4_legacy", "reduce4", "barriers"),
        ("reduce4_early_return", "reduce4_legacy", "loop_exits"),
        ("reduce3_early_return", "reduce3", "loop_exits"),
        ("reduce3_scattered_return", "reduce3_scattered", "loop_exits"),
        ("reduce3_scattered", "reduce3", "loop_instructions"),
        ("global_sweep", "shared_sweep", "global_stores"),
        ("global_sweep_strided", "global_sweep", "loops"),
        ("threadfence", "reduce6", "fences"),
        ("threadfence", "atomic_finish", "fences"),
        ("atomic_finish", "reduce6", "atomics"),
        ("grid_sync", "reduce6", "atomics"),
        ("tuned_fenced", "tuned_late_ticket", "fences"),
        ("tuned_late_ticket", "tuned_two_launches", "atomics"),
        ("tuned_bulk", "tuned_late_ticket", "bulk_copies"),
        ("warp_shuffle", "warp_shared", "shuffles"),
    ],
)
def test_each_ablation_differs_from_its_neighbour_as_it_claims(facts, more, fewer, fact):
    assert facts(more)[fact] > facts(fewer)[fact]


def test_a_kernel_with_no_kept_listing_gets_that_of_its_module(built):
    [entry] = (key.split()[1] for key in machine_code.kept() if key.startswith("reduce0_mask "))
    listing = machine_code.read(module_of(built, "reduce0_mask"), "reduce0_mask", entry)
    lines = dict(zip(listing.instructions, listing.lines, strict=True))
    assert {line for text, line in lines.items() if text.startswith("BAR")} >= {"__syncthreads();"}
    assert machine_code.built("reduce0_mask", entry, ARCHITECTURE, listing.count) == listing
    assert machine_code.built("reduce0_mask", entry, ARCHITECTURE, listing.count + 1) is None


@pytest.mark.skipif(ARCHITECTURE < 80, reason="the hardware sum needs sm_80")
def test_only_the_hardware_sum_has_no_shuffle(facts):
    assert (facts("warp_redux")["hardware_reduces"], facts("warp_redux")["shuffles"]) == (2, 0)


@pytest.mark.parametrize(
    ("kernel", "terms"), [("work_32x12", 12), ("work_128x4", 4), ("work_128x3", 3)]
)
def test_the_work_loops_survive_with_a_multiply_for_every_term(facts, kernel, terms):
    loop = facts(kernel, "4work")
    assert (loop["loops"], loop["loop_multiplies"]) == (1, terms)
    assert 2 * terms < loop["loop_instructions"] <= 2 * terms + 4


@pytest.mark.parametrize(
    ("kernel", "terms"), [("work_32x12", 12), ("work_128x4", 4), ("work_128x3", 3)]
)
def test_the_askers_form_keeps_two_additions_for_every_term(facts, kernel, terms):
    loop = facts(kernel, "running_work")
    assert loop["loops"] == 1 and 2 * terms < loop["loop_instructions"] <= 3 * terms + 4


@pytest.mark.parametrize("kind", range(3))
@pytest.mark.parametrize(
    ("kernel", "terms"), [("work_32x12", 12), ("work_128x4", 4), ("work_128x3", 3)]
)
def test_a_minimal_loop_has_one_instruction_a_term_and_three_more(facts, kernel, terms, kind):
    loop = facts(kernel, f"minimal_work.*TermE{kind}E")
    assert (loop["loops"], loop["loop_instructions"]) == (1, terms + 3)


def test_the_kernel_with_the_memset_is_reduce6(facts):
    assert facts("reduce6_memset", "first_launchIfLj128E") == facts("reduce6", "reduceIfLj128E")


@pytest.mark.parametrize("unit", range(7))
def test_a_chain_has_one_instruction_for_every_link(facts, unit):
    assert 64 < facts("limit_chain", f"chainILNS_4UnitE{unit}E")["loop_instructions"] <= 68


def test_the_diverging_loop_is_the_same_when_its_lanes_agree(facts):
    split, agreeing = (facts("work_diverging", f"divergingILj{run}E") for run in (1, 32))
    assert split["loops"] == agreeing["loops"] == 1
    assert split["loop_instructions"] == agreeing["loop_instructions"]


def test_the_phantom_store_is_in_the_code(facts):
    assert facts("work_phantom", "exhibit")["global_stores"] == 1


@pytest.mark.parametrize("width", WIDTHS)
def test_loads_are_as_wide_as_the_study_says(facts, width):
    assert facts("wide_loads", options=WIDTHS[width].options)["widest_load_bytes"] == width


def test_the_library_loads_16_bytes_and_has_no_fence_or_spill(facts, built, compiler):
    facts("tuned", "reduce_kernel")
    kernels = code.facts_of_module(module_of(built, "tuned"), compiler)
    aligned = [found for name, found in kernels.items() if "EELb1E" in name]
    assert len(kernels) == 2 * len(aligned) > 200
    assert {found["widest_load_bytes"] for found in aligned} == {16}
    assert {(found["fences"], found["spill_instructions"]) for found in kernels.values()} == {
        (0, 0)
    }


def test_the_kernels_for_boxes_keep_no_array_in_local_memory(built, compiler):
    kernels = code.facts_of_module(module_of(built, "tuned_axes"), compiler)
    spills = [found["spill_instructions"] for name, found in kernels.items() if "_boxes" in name]
    assert len(spills) > 20 and not any(spills)


def waits_before_last_load(body):
    """Whether it waits for memory while it still has input loads to issue."""
    loads = [at for at, (_, op, _, _) in enumerate(body) if re.match(r"LDG.*CONSTANT", op)]
    pending = 0
    for at, (_, op, _, control) in enumerate(body[: max(loads, default=0) + 1]):
        if pending & (control >> 11):  # the scoreboards that it waits for
            return True
        if at in loads or op.startswith("ATOMG"):
            pending |= 1 << (control >> 5 & 7)  # the one that its result sets
    return False


@pytest.mark.skipif(ARCHITECTURE != 90, reason="the library's code is tuned for sm_90")
def test_the_library_issues_its_loads_before_it_waits_for_any(built):
    def waiting(kernel):
        kernels = schedule.kernels_in(module_of(built, kernel))
        return [kernel.name for kernel in kernels if waits_before_last_load(kernel.code)]

    assert waiting("tuned") == []
    # CUB loads in several loops, which shows that a wait is seen.
    assert waiting(Module("cub", () if DEVICE else ONE_TYPE).name)


@pytest.mark.skipif(ARCHITECTURE != 90, reason="the fault was found on sm_90")
@pytest.mark.parametrize("kernel", ["dot", "arg", "rows", "segments", "axes"])
def test_the_library_avoids_a_fault_in_the_compilers_schedule(built, kernel):
    assert too_soon(module_of(built, f"tuned_{kernel}")) == []


@pytest.mark.skipif(ARCHITECTURE != 90, reason="the fault was found on sm_90")
@pytest.mark.parametrize("program", ["transform_test", "tensor_test"])
def test_so_do_the_kernels_of_transforms_and_of_a_users_reducer(built, program):
    assert too_soon(built.folder / "tests/cpp" / program) == []


def too_soon(binary):
    return [k.name for k in schedule.kernels_in(binary) if schedule.reads_a_zero_too_soon(k.code)]


def device_code(compiler, source, target):
    options = ["-std=c++17", "-arch=sm_90", "-Werror=all-warnings", "-c", "-o", target]
    folders = (f"-I{folder}" for folder in kernel_files.include_folders())
    subprocess.run(
        [compiler.nvcc, f"-ccbin={compiler.host}", *options, *folders, source], check=True
    )
    return target


@pytest.mark.matrix
@pytest.mark.parametrize("kernel", ["dot", "arg", "rows", "segments", "axes"])
def test_the_library_avoids_that_fault_on_sm_100(monkeypatch, kernel):
    monkeypatch.setenv("CUDAFLAGS", "-Werror all-warnings")
    build = setup.build_for_architecture("sm_100")
    Programs(build).compile(Module(f"tuned_{kernel}"))
    assert too_soon(module_of(build, f"tuned_{kernel}")) == []


def test_the_library_compiles_beside_a_users_own_names_and_macros(compiler, tmp_path):
    assert device_code(compiler, ROOT / "tests/cpp/crowded_names.cu", tmp_path / "a.o").exists()


def test_the_manuals_reducer_compiles_and_avoids_that_fault(compiler, tmp_path):
    blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)
    [example] = (block for block in blocks if "struct Above" in block)
    start = "#include <reduction_lab/tensor_reduce.cuh>\nusing namespace reduction_lab;\n"
    (tmp_path / "above.cu").write_text(start + example)
    assert too_soon(device_code(compiler, tmp_path / "above.cu", tmp_path / "a.o")) == []


def test_that_fault_is_seen_in_the_code_that_gave_wrong_dot_products():
    wrong = [
        ("", "CS2R", " R4, SRZ ", 1),
        ("", "S2UR", " UR5, SR_CgaCtaId ", 1),
        ("@P1 ", "IMAD.WIDE", " R4, R51, R50, RZ ", 1),
        ("", "UMOV", " UR4, 0x400 ", 2),
        ("", "IADD3", " R15, P0, R4, R0, RZ ", 5),
    ]
    assert schedule.reads_a_zero_too_soon(wrong)
    assert not schedule.reads_a_zero_too_soon([*wrong[:3], ("", "NOP", "", 8), wrong[4]])
    assert not schedule.reads_a_zero_too_soon(
        [*wrong[:4], ("", "LDG", " R15, desc[UR4][R8.64] ", 1)]
    )


def test_the_library_never_chooses_between_a_value_and_a_users_zero(compiler, tmp_path):
    """Whether that choice is scheduled wrongly is chance, so the choice itself must be absent."""
    binary = device_code(compiler, ROOT / "tests/cpp/zero_identity.cu", tmp_path / "a.o")
    for kernel in schedule.kernels_in(binary):
        for at, (_, op, operands, _) in enumerate(kernel.code):
            if op == "CS2R" and (cleared := re.match(r" R(\d+), SRZ", operands)):
                following = kernel.code[at + 1 : at + 1 + schedule.CLEARING_CYCLES]
                writers = [i for i in following if i[2].startswith(f" R{cleared[1]},")][:1]
                assert not any(
                    when and re.match("DADD|F2F|IADD3|IMAD.WIDE|SHF", op)
                    for when, op, *_ in writers
                ), kernel.name


def test_scan_counts_the_kernels_and_refuses_a_file_without_machine_code(built, tmp_path):
    def scan(file):
        command = [sys.executable, "-m", "reduction_lab", "scan", file]
        return subprocess.run(command, capture_output=True, text=True)

    done = scan(module_of(built, "reduce0"))
    assert done.returncode == 0 and re.search(r": 0 of [1-9]\d* kernels", done.stdout)
    for file in (ROOT / "README.md", tmp_path / "absent"):
        done = scan(file)
        assert done.returncode == 2 and done.stderr.startswith(f"error: {file}")

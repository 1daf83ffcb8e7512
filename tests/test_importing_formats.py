"""Importing NVBench, Google Benchmark, the other samples, and Markdown as people write it."""

import csv
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from reduction_lab.core import tables
from reduction_lab.core.errors import LabError

DATA = Path(__file__).parent / "data" / "imports"
TEXT = {path.name: path.read_text() for path in DATA.iterdir()}
EXPECTED = list(csv.DictReader(TEXT["expected.csv"].splitlines()))
FLAGS = {row["file"]: shlex.split(row["flags"]) for row in EXPECTED}
OPTIONS = {
    name: {flag[2:]: value for flag, value in zip(flags[::2], flags[1::2], strict=True)}
    for name, flags in FLAGS.items()
}
GOOGLE = "Benchmark  Time  CPU  Iterations\n"
NVBENCH = TEXT["f-nvbench.md"]


def printed(frame):
    return tables.to_csv(frame).splitlines()[1:]


def cases(frame):
    return list(zip(frame.kernel, frame.n, frame.time_us.round(3), strict=True))


@pytest.mark.parametrize("name", FLAGS)
def test_published_files(read, name):
    frame = read(TEXT[name], **OPTIONS[name])
    times = frame.set_index(["kernel", "n"]).time_us
    assert times.index.is_unique
    for row in (row for row in EXPECTED if row["file"] == name):
        assert times[row["kernel"], int(row["n"])] == pytest.approx(float(row["time_us"]), 1e-4)
    for saved in TEXT[name].replace("\n", " \r\n\r\n").encode("utf-16"), "\ufeff" + TEXT[name]:
        assert printed(read(saved, **OPTIONS[name])) == printed(frame)


@pytest.mark.parametrize("name", ["f-nvbench.md", "f-nvbench.csv", "g-google-benchmark.txt"])
def test_a_file_cut_short_never_gives_another_number(read, name):
    text = TEXT[name]
    whole = set(printed(read(text, **OPTIONS[name])))
    for end in range(len(text) - 130, len(text), 3):
        try:
            assert set(printed(read(text[:end], **OPTIONS[name]))) <= whole
        except LabError as error:
            assert "line " in str(error)


def test_the_command_passes_n_on(workspace):
    options = ["--device", "G", "--n", "1<<22"]
    command = [sys.executable, "-m", "reduction_lab", "import", DATA / "d-caption.md", *options]
    output = subprocess.check_output(command, cwd=DATA.parents[2] / "analysis", text=True)
    assert "G,v3,4194304,,127,,,typed table" in output


def test_n_fills_in_and_never_overrides(read, capsys):
    frame = read("kernel,n,ms\na,64,1\nb,,2", device="G", n="2^20")
    assert frame.n.tolist() == [64, 2**20]
    assert "--n was not applied to 1 row" in capsys.readouterr().err


def test_the_cooperative_sample_names_itself(read):
    text = "GPU" + TEXT["b-multiblockcg.txt"].rpartition("Starting...\n\nGPU")[2]
    assert printed(read(text, kernel="6")) == [
        "Ampere,reductionMultiBlockCG,16777216,768,263.41,f32,56,reductionMultiBlockCG sample"
    ]


def test_old_sdk_runs_keep_their_own_type_and_device(read):
    second = TEXT["i-old-sdk-device-first.txt"].replace("int", "float").replace("Ironwood", "Oak")
    assert printed(
        read("[reduction] starting...\n" + TEXT["i-old-sdk.txt"] + second, kernel="6")
    ) == [
        "Example GPU Ironwood,reduce6,4194304,128,318.46,i32,64,reduction sample",
        "Example GPU Oak,reduce6,4194304,128,318.46,f32,64,reduction sample",
    ]


def test_a_renamed_sample_is_read_and_another_program_is_not(read):
    text = TEXT["c-sorting-average-time.txt"].replace("./reduction", "./a.out")
    text = text.replace("Shutting down...", "Test failed")
    assert read(text, kernel="6").kernel.tolist() == ["reduce6", "threadfence"]


def test_nvbench_text_and_csv_agree(read):
    rows = printed(read(NVBENCH))
    assert rows[0] == "Example GPU Fir,sum_modulo,1048576,256,71.342,u32,,NVBench"
    assert printed(read(TEXT["f-nvbench.csv"])) == rows
    assert printed(read(TEXT["f-nvbench.csv"].replace(",", ";").replace(".", ","))) == rows


def test_nvbench_devices_axes_and_batches(read):
    table = (
        "| T{ct} | OffsetT{ct} | Elements{io} | Size | Samples | CPU Time | Noise | GPU Time "
        "| Noise | Samples | Batch GPU |\n|---|---|---|---|---|---|---|---|---|---|---|\n"
        "| F32 | I64 | 2^10 = 1024 | 4.000 KiB | 9x | 9.000 us | inf% | 5.000 us | 1.00% "
        "| 99x | 2.000 us |\n"
    )
    assert printed(read(f"## base\n\n### [0] A\n\n{table}\n### [1] B\n\n{table}")) == [
        f"{device},base OffsetT=I64,1024,,5,f32,,NVBench" for device in "AB"
    ]


def test_nvbench_skipped_states(read, capsys):
    skipped = "sum_halving,0,Example GPU Fir,U32,2^30,1073741824,2^8,256,Yes" + "," * 10
    assert len(read(TEXT["f-nvbench.csv"] + skipped)) == 4
    assert "skipped 1 row(s)" in capsys.readouterr().err


def test_nvbench_json(read):
    def summary(tag, value):
        data = [{"name": "value", "type": "float64", "value": value}]
        return {"tag": f"nv/{tag}", "name": tag.rpartition("/")[2], "data": data}

    summaries = [
        summary("element_count/Elements", "4096"),
        summary("cold/time/cpu/mean", "9e-06"),
        summary("cold/time/gpu/mean", "0.00012345678901234567"),
        summary("batch/time/gpu/mean", "2e-06"),
    ]
    axes = [{"name": "T", "value": "F64"}, {"name": "BlockSize", "value": "128"}]
    ran = {"name": "Device=3", "device": 3, "axis_values": axes, "summaries": summaries}
    skipped = ran | {"is_skipped": True, "summaries": None}
    root = {
        "devices": [{"id": 0, "name": "A"}, {"id": 3, "name": "B"}],
        "benchmarks": [{"name": "=sum", "states": [ran, *[skipped] * 1500]}],
    }
    text = json.dumps(root, indent=2)  # longer than the limit on lines, which is not JSON's
    assert text.count("\n") > 20_000
    assert printed(read(text)) == ["B,'=sum,4096,128,123.457,f64,,NVBench"]


@pytest.mark.parametrize(("suffix", "first"), [("txt", 2.39), ("csv", 1.777), ("json", 2.388)])
def test_google_benchmark(read, suffix, first):
    frame = read(TEXT[f"google.{suffix}"], device="G", dtype="i32", n="arg1")
    assert len(frame) == 4
    assert cases(frame)[0] == ("host_sum<float>", 1024, first)
    assert frame.dtype[0] == "f32"
    assert printed(frame)[2:] == [
        "G,repeated,65536,256,2000,i32,,Google Benchmark",
        "G,summarised,65536,,2000,i32,,Google Benchmark",
    ]


def test_google_names_that_only_look_like_settings(read):
    rows = ["sum_mean 1 us 1 us 70", "sum_stddev 2 us 2 us 35", "sum/256/threads:8 3 us 9 us 8"]
    frame = read(GOOGLE + "\n".join(rows), device="G", n="4096")
    assert frame.kernel.tolist() == ["sum_mean", "sum_stddev", "sum arg1=256 host_threads=8"]
    assert frame.block.isna().all()


@pytest.mark.parametrize(
    "text",
    [
        "| Method | n | Time |\n|-|-|-|\n| [`a`](http://x) | 64 | _1 ms_ |\nb | 64 | 2 ms\n",
        "|GPU|SMs|\n|-|-|\n|G|40|\n\n|kernel|n|ms|\n|-|-|-|\n|a|64|1|\n\nrun `x | y`\n\n"
        "|us|n|kernel|\n|-|-|-|\n|2000|64|b|\n",
        '|kernel|note|n|ms|\n|-|-|-|-|\n|a|" x \\| y|64|1|\n|-|-|-|-|\n|b||64|2|\n|-|-|-|-|\n',
        "| n | a (ms) | b [us] | max (ms) | speedup |\n|-|-|-|-|-|\n| 64 | 1 | 2000 | 9 | 2 |\n",
        "text\n" * 60 + "kernel | n | ms\n--- | --- | ---\na | 64 | 1\n**b** | 64 | 2\n",
    ],
)
def test_markdown(read, text):
    assert cases(read(text, device="G")) == [("a", 64, 1000), ("b", 64, 2000)]


@pytest.mark.parametrize(
    ("text", "n", "message"),
    [
        (TEXT["d-caption.md"], None, "line 5: .*number of elements.*--n"),
        (TEXT["d-caption.md"], "4M", "--n: '4M' is not a count"),
        (TEXT["d-caption.md"], "many", "'many' is not a count"),
        (TEXT["e-column-per-kernel.md"].replace("are in ms", ""), None, "holds no timings"),
        ("times in ms or times in us\n|n|K0|\n|-|-|\n|64|1|", None, "needs one known unit"),
        ("|n|K0 (ms)|K0 [us]|\n|-|-|-|\n|64|1|2|", None, "two columns are one kernel's"),
        ("kernel,ms\na,1\na,2", "64", "two rows are the same case"),
        (",n,ms\n0,64,1\n1,64,2", None, "--kernel"),
        ("|kernel|n|ms|\n|-|-|-|\n|a|b|64|1|", None, "line 3: .*3 cells"),
        (TEXT["g-google-benchmark.txt"], None, "line 15: the size is not labelled.*--n"),
        (GOOGLE + "sum/4096  2 us  2 us  9", "1024", r"line 2: .*axis that holds it \(arg1\)"),
        (NVBENCH.replace("|  1048576 |", "|   262144 |"), None, "two axes give the n"),
        (TEXT["google.json"][:900], None, "JSON: .*line"),
        ('{"results": []}', None, "JSON: it lacks 'benchmarks'"),
        (TEXT["f-nvbench.csv"].partition("\n")[0], None, "holds no timings"),
        ("n,K0 ms,K1 ms,K2 ms\n" + "64,1,1,1\n" * 7000, None, "limited to 20,000 timings"),
        (TEXT["i-old-sdk.txt"], None, "does not print which kernel"),
    ],
    ids=lambda value: ascii(str(value)[-20:]),
)
def test_what_is_ambiguous_is_refused(read, workspace, text, n, message):
    with pytest.raises(LabError, match=message):
        read(text, device="G", n=n)
    assert not (workspace / "results" / "imports").exists()


def test_n_settles_two_axes_that_disagree(read):
    frame = read(NVBENCH.replace("|  1048576 |", "|   262144 |"), n="Elements")
    assert cases(frame)[0] == ("sum_modulo Input Size=1048576", 262144, 71.342)


@pytest.mark.parametrize("name", ["g-google-benchmark.txt", "f-nvbench.md", "ncu-details.txt"])
def test_colour_codes_change_nothing(read, name):
    coloured = "".join(f"\x1b[0;32m{line}\x1b[m\x1b(B\n" for line in TEXT[name].splitlines())
    assert printed(read(coloured, **OPTIONS[name])) == printed(read(TEXT[name], **OPTIONS[name]))


def test_benchmarks_with_no_size_are_left_out_and_named(read, capsys):
    unsized = "\n## sleep\n\n### [0] G\n\n|Samples|CPU Time|Noise|GPU Time|Noise|\n|-|-|-|-|-|\n"
    unsized += "|9x|2.0 us|1%|1.0 us|1%|\n"
    assert printed(read(NVBENCH + unsized)) == printed(read(NVBENCH))
    assert "left out, for lack of a size: sleep." in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "Benchmark,Device,Device Name,Elements,Skipped,Samples,CPU Time (sec),Noise,GPU Time (sec),"
        "Noise,Elem/s,GlobalMem BW,BWPeak,Batch GPU,Batch\n"
        "sum,0,G,4096,No,10,3e-5,0.1,2e-5,0.1,2e8,8e8,0.5,1e-5,77\n",
        "## sum\n\n### [0] G\n\n"
        "|Elements|Samples|CPU Time|Noise|GPU Time|Noise|Rate|Batch GPU|Batch|\n"
        "|-|-|-|-|-|-|-|-|-|\n|4096|10x|30 us|1%|20 us|1%|2.0G|10 us|77x|\n",
    ],
)
def test_an_older_nvbenchs_results_are_no_part_of_the_name(read, text):
    assert cases(read(text)) == [("sum", 4096, 20)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kernel,n,Gb/s\na,64,2", "'Gb/s' may mean bits"),
        ("kernel,n,bandwidth\na,64,2 Gbps", "'Gbps' may mean bits"),
        ("kernel,bytes,ms\na,1001,2", "not a whole number of elements"),
    ],
)
def test_a_number_or_a_unit_with_two_readings_is_refused(read, text, message):
    with pytest.raises(LabError, match=message):
        read(text, device="G", dtype="f32")


@pytest.mark.parametrize("heading", ["size", "Size (MB)"])
def test_a_size_may_have_its_unit_in_the_cell(read, heading):
    text = f"kernel,{heading},us\na,4 MB,1\na,0.5KiB,2"
    assert cases(read(text, device="G", dtype="f16")) == [("a", 2**21, 1), ("a", 256, 2)]


def test_only_a_column_that_tells_rows_apart_is_a_parameter(read):
    text = "kernel,n,Items per thread,ms,speedup,compiler\na,64,1,4,1,gcc\na,64,8,2,2,gcc"
    assert list(read(text, device="G").kernel) == ["a items_per_thread=1", "a items_per_thread=8"]


def test_a_unit_is_supplied_only_where_the_file_has_none(read):
    assert cases(read("n,a,b\n64,1,2", device="G", unit="ms")) == [("a", 64, 1e3), ("b", 64, 2e3)]
    assert cases(read("kernel,n,us\na,64,1", device="G", unit="ms")) == [("a", 64, 1)]
    with pytest.raises(LabError, match="--unit: unknown unit 'minutes'"):
        read("n,a\n64,1", device="G", unit="minutes")


@pytest.mark.parametrize(
    "text",
    [
        "  void ns::sum<float>(float *), 2021-Mar-01 10:00:00, Context 1, Stream 7\n"
        "    gpu__time_duration.sum      msecond      1,234.50\n",
        '==PROF== Done\n"ID","Kernel Name","Metric Name","Metric Unit","Metric Value"\n'
        '"0","void ns::sum<float>(float *)","Duration","ms","1,234.50"\n'
        '"0","void ns::sum<float>(float *)","Elapsed Cycles","cycle","9"\n',
    ],
)
def test_the_profilers_other_forms(read, text):
    assert cases(read(text, device="G", n="64")) == [("ns::sum<float>", 64, 1_234_500)]
    with pytest.raises(LabError, match="--n"):
        read(text, device="G")


@pytest.mark.parametrize(
    "names", [["Kernel #1", "Kernel #2"], ["kernel_0", "kernel_5"], ["0", "K2"]]
)
def test_a_kernel_keeps_its_name_unless_it_is_renamed(read, names):
    by_rows = "kernel,n,ms\n" + "".join(f"{name},64,1\n" for name in names)
    by_columns = f"n,{names[0]} (ms),{names[1]} (ms)\n64,1,1"
    for text in (by_rows, by_columns):
        assert list(read(text, device="G").kernel) == names
        assert list(read(text, device="G", rename=[f"{names[1]}=cub"]).kernel) == [names[0], "cub"]


@pytest.mark.parametrize(
    ("rename", "message"), [("mien=cub", "no kernel 'mien'. Did you mean 'mine'"), ("a", "OLD=NEW")]
)
def test_a_renaming_that_does_nothing_is_refused(read, workspace, rename, message):
    with pytest.raises(LabError, match=message):
        read("kernel,n,ms\nmine,64,1", device="G", rename=[rename])
    assert not (workspace / "results").exists()


def test_a_speed_up_or_a_percentage_is_no_time(read):
    text = "Times are in ms.\n\n|n|reduce2|reduce3 (speedup)|K4 (% of peak)|\n|-|-|-|-|\n|64|5|2|8|"
    assert cases(read(text, device="G")) == [("reduce2", 64, 5000)]
    assert cases(read(text, device="G", rename=["K4 (% of peak)=b"]))[1] == ("b", 64, 8000)

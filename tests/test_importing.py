"""Importing the samples' output and typed tables, and the CSV that they are kept in."""

import io
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reduction_lab.core import tables
from reduction_lab.core.errors import LabError
from reduction_lab.importing import files, import_files, imported_numbers

LOGS = Path(__file__).parent / "data" / "logs"
REDUCTION, SHMOO, FENCE = (
    (LOGS / f"{name}.txt").read_text() for name in ("reduction", "shmoo", "threadfence")
)
H100 = "NVIDIA H100 80GB HBM3"
COLUMNS = ["device", "kernel", "n", "block", "time_us", "dtype", "grid", "source"]
HEADER = "device,kernel,n,block,time (ms)\n"

pytestmark = pytest.mark.usefixtures("workspace")


def printed(frame):
    return tables.to_csv(frame).splitlines()[1:]


def test_reduction_time_comes_from_the_throughput(read):
    frame = read(REDUCTION, kernel="6")
    assert list(frame.columns) == COLUMNS
    assert printed(frame) == [f"{H100},reduce6,33554432,128,809.05,f32,64,reduction sample"]


def test_doubles_are_eight_bytes(read):
    text = REDUCTION.replace("float", "double").replace("165.8955", "331.7910")
    assert read(text, kernel="reduce6").time_us[0] == pytest.approx(809.05, rel=1e-5)


def test_threadfence(read):
    assert printed(read(FENCE)) == [
        "Hopper,threadfence,33554432,128,790.56,f32,64,threadFenceReduction sample"
    ]


def test_multipass_is_not_the_single_launch(read):
    assert read("$ ./threadFenceReduction --multipass\n" + FENCE).kernel[0] != "threadfence"


def test_shmoo(read):
    frame = read(SHMOO).set_index(["kernel", "n"])
    assert len(frame) == 8 * 26 - 9
    assert ("reduce0", 2**24) not in frame.index
    assert frame.time_us["reduce7", 2**25] == pytest.approx(420.33)
    assert frame.block["reduce2"][[1, 256, 2**20]].tolist() == [1, 256, 256]
    assert frame.block["reduce3"][[1, 256, 2**20]].tolist() == [1, 128, 256]


def test_threadfence_shmoo(read):
    table = "N, 64 blocks one pass, 64 blocks multipass\n1024, 0.010000, 0.020000\n"
    frame = read(FENCE.partition("64 blocks")[0] + table)
    assert frame.kernel.tolist() == ["threadfence", "threadfence_multipass"]
    assert frame.time_us.tolist() == [10, 20]


@pytest.mark.parametrize(
    ("first_line", "option", "device"),
    [
        ("Hopper", "H100", "H100"),
        ("(null)", None, "compute capability 9.0"),
        ("", None, "compute capability 9.0"),
        ("Tesla V100", "H100", "Tesla V100"),
    ],
)
def test_device(read, first_line, option, device):
    assert read(FENCE.replace("Hopper", first_line), device=option).device[0] == device


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("\n", "\n> "),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("$", "\x1b[32m$\x1b[0m"),
        lambda text: "\x1b]0;me@box: ~/reduction\x07\x1b[?2004h" + text,
        lambda text: text.replace("$", "\x1b]2;title\x1b\\$").encode("utf-16"),
        lambda text: text.replace("Elements, ", "Elements,\n"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("utf-8-sig"),
    ],
)
def test_a_pasted_terminal(read, save):
    text = (
        f"me@box:~/reduction$ ./reduction --kernel=3\n{REDUCTION}"
        f"PS C:\\> .\\reduction.exe -type=float -kernel=5\n{REDUCTION}"
        f"$ ./threadFenceReduction\n{FENCE}{REDUCTION}$ ./reduction --shmoo\n{SHMOO}$ exit\n"
    )
    frame = read(save(text), kernel="6")
    assert frame.kernel[:4].tolist() == ["reduce3", "reduce5", "threadfence", "reduce6"]
    assert len(frame) == 4 + 199
    assert printed(frame) == printed(read(text, kernel="6"))


@pytest.mark.parametrize("text", [REDUCTION, FENCE, SHMOO], ids=["reduction", "fence", "shmoo"])
def test_a_paste_cut_short_never_gives_another_number(read, text):
    whole = set(printed(read(text, kernel="6")))
    for end in range(max(len(text) - 300, 0), len(text)):
        try:
            assert set(printed(read(text[:end], kernel="6"))) <= whole
        except LabError as error:
            assert "pasted.txt" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "G80,reduce0,4194304,128,8.054",
        "My results\n\nGPU;Kernel;Elements;Threads;TIME [MS]\n;;;;\nG80;0;4.194.304;128;8,054\n",
        'gpu,kernel,size,block,time_us\nG80,Kernel 0,"4,194,304",128,"8,054.0"\n',
        "gpu\tkernel\tn\tblock\ttime\tunit\nG80\t0\t2^22\t128\t0,008054\tseconds\n",
        "gpu,kernel,n,block,time\n,,,,(ms)\nG80,0,4194304,128,8.054\nTotal,,,,8.054\n",
        "|gpu|kernel|n|block|time|\n|---|---|---|---|--:|\n|G80|0|1<<22|128|8.054 ms|\n",
        "gpu  kernel  n        block size  time in ms\nG80  0       4194304  128         8.054\n",
        "gpu,kernel,n,block,type,Bandwidth (GB/s)\nG80,0,4194304,128,int,2.083091\n",
        "gpu;kernel;n;block;time (µs)\nG80;0;4 194 304;128;8054\n".encode("cp1252"),
        "gpu;kernel;n;block;time (µs)\nG80;0;4194304;128;8054\n".encode(),
        HEADER + "G80,0,4194304,128,8.054\n" + HEADER + "G80,1,4194304,128,n/a\n",
    ],
)
def test_typed_tables(read, text):
    [name] = read(text, dtype="int").kernel
    assert name in ("0", "Kernel 0", "reduce0")
    assert printed(read(text, dtype="int", rename=[f"{name}=reduce0"])) == [
        "G80,reduce0,4194304,128,8054,i32,,typed table"
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (REDUCTION, "line 13: .*--kernel 6"),
        ("$ ./reduction --type=float\n" + REDUCTION, "does not print which kernel"),
        ("$ ./reduction --kernel=$k\n" + REDUCTION, "does not print which kernel"),
        ("$ ./reduction --kernel=2 > a\n$ cat b\n" + REDUCTION, "does not print which kernel"),
        ("./reduction kernel=6\n" + REDUCTION.replace("float", "double"), "printed 0.00081 s"),
        (REDUCTION.replace("passed", "failed!"), "line 18: .*Test failed"),
        (FENCE.replace("GPU result = 1", "GPU result = 7"), "line 14: .*7.99.*test failed"),
        (FENCE.replace("GPU result = 1.992401361465", "GPU result = nan"), "test failed"),
        (FENCE + REDUCTION[:170], "no timing"),
        (SHMOO[:-60], "line 22: expected 26 times"),
        ("gpu;kernel;n;ms\nG80;0;64;8.054", "line 2: '8.054' could be 8.054 or 8054"),
        ("gpu,kernel,n,time\nG80,0,64,8", "line 2: '8' needs one known unit"),
        ("gpu,kernel,n,GB/s\nG80,0,64,8", "--dtype"),
        ("kernel,n,ms\n0,64,8", "--device"),
        ("gpu,kernel,size (MB),ms\nG80,0,64,8", "--dtype"),
        ("gpu,kernel,n,mean ms,median ms\nG80,0,64,8,9", "both give the time"),
        (HEADER + "G80,0,64,128,8,054", "line 2: .*header's 5 cells"),
        (HEADER + "G80,0,64,128", "line 2: .*header's 5 cells"),
        (HEADER + "G80,0,64,128,8 us", "'ms' and 'us'"),
        (HEADER + "G80,0,64,128,0", "not a positive number"),
        (HEADER + "G80,0,64,128,inf", "not a positive number"),
        (HEADER + "G80,0,4M,128,1", "'4M' is not a count"),
        (HEADER + "G80,0,4.19E+06,128,1", "rounded"),
        ("./reduction kernel=12\n" + REDUCTION, "numbered 0 to 9"),
        (HEADER + "G80,0,1.000,128,1.5", "line 2: '1.000' could be 1 or 1000"),
        ("gpu,kernel,n,time (?s)\nG,a,64,12.5", r"line 2: unknown unit '\?s'. Write ns"),
        ("gpu,kernel,n,time [\ufffds]\nG,a,64,12.5", "unknown unit '.s'"),
        ("gpu,kernel,n,time,unit\nG,a,64,12.5,?s", r"unknown unit '\?s'"),
        ("gpu,kernel,n,time (1/s)\nG,a,64,12.5", "unknown unit '1/s'"),
        ("gpu,kernel,n,time (m s)\nG,a,64,12.5", "unknown unit 'm s'"),
        ("Times are in ?s.\ngpu,kernel,n,time\nG,a,64,12.5", "needs one known unit"),
        ("Times are in ms.\ngpu,kernel,n,bandwidth\nG,a,64,12.5", "needs one known unit"),
        ("Times in ms.\ngpu,kernel,n,time (cycles)\nG,a,64,12.5", "unknown unit 'cycles'"),
        ("Times in ms.\ngpu,n,a,b (x)\nG,64,12.5,2", r"unknown unit 'x'.*--rename 'b \(x\)=b'"),
        ("Times in ms.\ngpu,n,a (cycles),b (cycles)\nG,64,1,2", "unknown unit 'cycles'"),
        *(
            (f"|gpu|kernel|n|ms|\n|-|-|-|-|\n|G|a|64|{cell}|", "line 3: .*not a positive number")
            for cell in ("15[1](#f)", "15 [100](#f)", "**15**1", "15`1`")
        ),
        (HEADER, "no timings"),
        ("", "empty"),
        (b"PK\x03\x04\x00\x00\x00\x00\x81\xff", "not text"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_refusals_name_the_file_and_the_cause(read, text, message):
    with pytest.raises(LabError, match=f"pasted.txt: .*{message}"):
        read(text)


def test_limits(read, monkeypatch):
    with pytest.raises(LabError, match="limited to 5 MB"):
        read("x" * (files.MAX_FILE_MB * 10**6 + 1))
    with pytest.raises(LabError, match="limited to 20,000 lines"):
        read(HEADER + "G80,0,64,32,1\n" * files.MAX_FILE_LINES)
    monkeypatch.setattr(files, "MAX_ROWS", 198)
    with pytest.raises(LabError, match="limited to 198 rows"):
        read(SHMOO)


def test_nothing_is_kept_if_any_file_fails(tmp_path):
    with pytest.raises(LabError, match=r"absent\.txt: cannot be read"):
        import_files([LOGS / "shmoo.txt", tmp_path / "absent.txt"])
    assert imported_numbers().empty
    assert list(imported_numbers().columns) == COLUMNS


def test_numbers_are_kept_once_and_without_paths(read, workspace):
    read(SHMOO)
    read(tables.to_csv(read("/home/someone/" + REDUCTION + SHMOO, kernel="6")))
    assert len(imported_numbers()) == 200
    kept = "".join(path.read_text() for path in (workspace / "results" / "imports").iterdir())
    assert "someone" not in kept
    assert "pasted" not in kept


@pytest.mark.parametrize("device", ["=A1 $x$ <b>/", "#1", "3090"])
def test_a_device_name_stays_text(read, device):
    read(f"{HEADER}{device},0,64,32,1")
    assert imported_numbers().device.tolist() == [device]


def test_csv_numbers_and_formulas():
    frame = pd.DataFrame({"text": ["=1", "-x", "-5", None], "value": [2.0**33, 1 / 3, -1, None]})
    assert tables.to_csv(frame) == "text,value\n'=1,8589934592\n'-x,0.333333\n-5,-1\n,\n"


@given(st.lists(st.text("'=+-@\",\n 1.NAé") | st.just("null"), min_size=1))
def test_csv_text_comes_back(texts):
    written = tables.to_csv(pd.DataFrame({"text": texts, "n": 1}))
    assert tables.read_csv(io.StringIO(written), ["text"]).text.tolist() == texts

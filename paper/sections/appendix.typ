#import "/displays.typ": *

#let gpu = gpus.values().sorted(key: gpu => -gpu.sanitizer.len()).first()

= Every verdict <verdicts-appendix>

#let revised = claims.pairs().filter(((_, claim)) => claim.revised != "")
#part[Revised tests] We changed #revised.len() tests after their results were known, and kept the 3% and the 10%.
@revisions gives each verdict before and after. The claims that we added later were also written with earlier results in hand.

#[
#show figure.where(kind: table): set block(breakable: true)
#show figure.caption: set block(sticky: true)
#figure(
  ruled(
    (
      ("claim", "what changed", "SMs", "before", "after"),
      ..revised.map(((id, claim)) => (
        id, claim.revised, if claim.source_card != none [#granted(claim) \ all],
        ..(claim.before, claim).map(outcomes => at-both-scales(claim, outcomes, first)),
      )),
    ),
    left: 5,
    columns: (1.5in, 1fr, auto, 1.2in, 1.2in),
  ),
  caption: [The revised tests, on the #name-of(first). "Before" is the test as first written, applied to the same run as the present one. The caption of @verdicts explains the cells.],
) <revisions>
]

#[
#show figure.where(kind: table): set block(breakable: true)
#show figure.caption: set block(sticky: true)
#figure(
  verdicts(claims),
  caption: [Every claim and its verdict. The effect is that of the claim's first check, a ratio of times
    unless the claim is about a count. A claim holds only if all its checks do. Where the source names
    a card, the upper line is at the number of SMs that we were granted for it, and the lower on the whole of ours. An inconclusive
    verdict shows the interval that left it so. If a later check decided the verdict, we show its result with a star. A claim that only reports a measurement has its grade in italics, and no verdict. A ratio whose denominator was zero is not measured.
    #if claims.values().any(claim => claim.amended.len() > 0) [A dagger marks a claim that was amended after that card's run.]],
) <verdicts>
]

#if data.others.len() > 0 [
  = Other cards <other-cards>

  The text is not about these cards. Each has measured the number of studies given, and the report has all their figures.
  A claim is listed if it holds on the whole of this card and is contradicted on one of @cards, or the other way round.

  #let DECIDED = ("holds", "contradicted")
  #let row(card) = {
    let count(word) = str(card.claims.values().filter(own => own.verdict == word and not own.observation).len())
    let differs((id, own)) = not own.observation and own.verdict in DECIDED and outcomes(id).pairs().any(((gpu, ours)) => {
      gpu in gpus and ours.verdict in DECIDED and ours.verdict != own.verdict
    })
    (
      card.name, card.claims.pairs().filter(differs).map(((id, own)) => verdict(own.verdict, id)).join(", "),
      if card.counters [yes] else [no], str(card.studies.len()),
      ..(DECIDED + ("inconclusive", "not measured")).map(count),
    )
  }
  #show figure.where(kind: table): set block(breakable: true)
  #figure(
    ruled(
      (
        ("card", "claims that differ", "counters", "studies", ..DECIDED, "inconclusive", "not measured"),
        ..data.others.values().map(row),
      ),
      left: 2,
      columns: (auto, 1fr, ..(auto,) * 6),
    ),
    caption: [Verdicts on the other published cards.],
  )
]

= Counters and constants

#for (study, name, left) in (
  ("ladder", "counters", 1), ("reduce0_vs_reduce1", "counters", 1), ("early_return", "deadlocks", 3),
  ("work_equivalence", "models", 1), ("block_size", "model", 1),
).filter(((study, ..)) => study in studies) { counters(study, name, left: left) }

#if data.model.len() > 0 [
  #let headings = data.model.values().first().limits.keys()
  #figure(
    ruled(
      (("card", ..headings), ..data.model.pairs().map(((gpu, own)) => (name-of(gpu), ..own.limits.values()))),
      columns: (auto, ..(1fr,) * headings.len()),
    ),
    caption: [Some of the model's constants.],
  ) <limits>
]

= Outside checks <outside-checks>

@outside puts other people's timings of current cards beside ours at the same setting and protocol, and on the
same model of card. `figures/literature.csv` has every published figure that we hold.

#let outside = literature().filter(row => {
  row.source in ("samples", "cccl-9722", "nvbench", "parallel-reductions") and row.same_card
})
#let nvbench = outside.filter(row => row.source == "nvbench" and row.ours.value != none)
#let apart(rows) = derived(calc.max(..rows.map(row => 100 * calc.abs(row.ours.value / row.published.value - 1))), digits: 1)
#if nvbench != () [
  #let of(kernel) = nvbench.filter(row => row.kernel == kernel).sorted(key: row => row.published.value)
  #let lead(field) = {
    let ratios = of("cub").zip(of("tuned")).map(((cub, ours)) => cub.at(field).value / ours.at(field).value)
    derived(calc.pow(ratios.product(default: 1), 1 / calc.max(1, ratios.len())))
  }
  We also timed CUB and an earlier build of our library with NVBench. That was on the same model of GPU, but not in the same run. NVBench evicts L2 by writing, so a kernel pays for
  the write-back: #n("outside_checks", "write-back-us") µs at $2^24$ elements, or #n("outside_checks", "write-back-share") times
  our cold time. So we compare with our times after the same kind of eviction.
  #above(lead("published"), 1.03)[Over these four sizes, NVBench finds our library #span(lead("published")) times as fast as CUB. Our harness finds #span(lead("ours")).]

  The two harnesses agree within #span(apart(of("tuned")))% on our library's times.
  #above(apart(of("cub")), apart(of("tuned")).first().value)[They agree less well on CUB's, where they differ by up to #span(apart(of("cub")))%.]
  A cold call of CUB with two launches takes one of two times, which are about 1 µs apart.
  Which one it takes depends on how many kernels were launched before it, in a cycle of four (`benchmarks/launch_order.cu`). NVBench reports the mean of both.
  We report medians, which lie nearer one or the other, so our intervals for such calls are wide.
]
#let half(rows) = ruled(
  (
    ("source", "kernel", "setting", "theirs", "ours", "unit"),
    ..rows.map(row => (
      [#cite-as(row.source) #row.device.split().first()], row.kernel,
      row.setting.replace(regex("n=| block=128"), ""), row.published.text, if row.ours.value == none [–] else { row.ours.text },
      row.unit.replace("us", "µs"),
    )),
  ),
  left: 3,
)
#figure(
  grid(
    columns: 2,
    gutter: 1.2em,
    half(outside.filter(row => row.source == "samples")),
    half(outside.filter(row => row.source != "samples")),
  ),
  kind: table,
  caption: [Other people's figures, and ours. The samples use 128 threads, and
    #cite-as("cccl-9722") and #cite-as("nvbench") evict by writing, as ours does in their rows.],
) <outside>

= Sanitizer findings

#let TOOLS = ("memcheck", "racecheck", "synccheck")
#let flagged = gpu.sanitizer.pairs().filter(((_, own)) => TOOLS.any(tool => own.at(tool) > 0))

compute-sanitizer ran #gpu.sanitizer.len() kernels on small ragged inputs, and had findings for
#flagged.len()#if flagged != () [ (@findings)]. #if "early_return" in studies {
  let quiet = TOOLS.slice(1).map(cell.with("early_return", "deadlocks", "probe_bystanders")).flatten()
  below(quiet, 0)[A clean report is no proof: a pattern of @early_return-deadlocks-table hangs with no finding.]
}

#if flagged != () [
  #figure(
    ruled(
      (
        ("kernel", "standing", ..TOOLS),
        ..flagged.map(((kernel, own)) => (
          kernel,
          if own.undefined [labelled undefined] else { own.excuse },
          ..TOOLS.map(tool => str(own.at(tool))),
        )),
      ),
      left: 2,
    ),
    caption: [Findings by tool. (#gpu.name)],
  ) <findings>
]

= Artifact <artifact>

`./reproduce paper` rebuilds every figure, table and number here from the runs under
`experiments/published/`, with no GPU. A sentence that states a finding is tied to its claim, and is printed in
red if the data stop supporting it. `./reproduce report` writes a page with every study's listings, figures and
intervals. `./reproduce` measures all studies on the local card, and reports them in the same way. @commands gives the command for each. `./reproduce new NAME` starts a study of your own, and `docs/ablations.md` explains the rest. This paper is from
#data.gpus.pairs().map(((slug, gpu)) => gpu.runs.map(run => raw(slug + "/" + run))).flatten().join(", ").
#let warnings = for gpu in data.gpus.values() {
  gpu.warnings.filter(said => ": Skipped " not in said).map(said => gpu.name + ", " + said)
}
Each run holds the hashes of its sources.
#for gpu in data.gpus.values() [
  #if gpu.harness_edited [The harness has been edited since it ran on the #gpu.name.]
  #if gpu.edited.len() == 0 [The kernels have not changed since they ran on the #gpu.name.] else [
    Kernels in #gpu.edited.keys().map(raw).join(", ", last: " and ") have been edited since they ran on the #gpu.name, so its figures for those studies are of the earlier code.
  ]
]
#let unmonitored = data.gpus.keys().filter(gpu => not data.gpus.at(gpu).monitored)
#if unmonitored != () [Throttling and other processes were not recorded on #the-cards(unmonitored).]
#if warnings == () [
  #if unmonitored == () [No throttling or other process was seen on a card.]
] else [
  The runs carry #warnings.len() warnings, which their reports list in full. #warnings.slice(0, calc.min(3, warnings.len())).join(" ")
]

#let named((name, own)) = context {
  let shown = label(own.file.trim(".svg", at: end))
  if query(shown) == () { name } else [#name (#ref(shown))]
}
#figure(
  ruled(
    (
      ([`./reproduce measure`], [figures, as `figures/STUDY-NAME.svg`]),
      ..studies.pairs().map(((name, study)) => (
        raw(name),
        [#study.figures.pairs().map(named).join(", ")],
      )),
    ),
    left: 2,
  ),
  caption: [The command that measures each figure. A figure with no number is not shown in this paper.],
) <commands>

#figure(
  ruled((
    ("GPU", "architecture", "SMs", "L2 (MiB)", "memory bandwidth (GB/s)", "driver"),
    ..gpus.values().map(gpu => (
      gpu.name, [sm\_#gpu.architecture], [#gpu.sm_count], [#calc.round(gpu.l2_bytes / 1048576, digits: 1)],
      [#calc.round(gpu.peak_gb_per_s)], gpu.setup.driver,
    )),
  )),
  caption: [The GPUs that we measured.#if data.others.len() > 0 [ @other-cards has #data.others.len() more.]],
) <cards>

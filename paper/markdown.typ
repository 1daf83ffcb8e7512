// Text for the README and the manual. It quotes numbers as the paper does, and becomes Markdown.
#import "data.typ": *

// Whatever comes from the data stays text. Only `verbatim` is passed on as it is.
#let verbatim(string) = metadata((markdown: string))
#let as-markdown(it) = {
  if it == none { return "" }
  if type(it) != content { return str(it).replace(regex("[\\\\`*<>|$#\\[\\]]"), found => "\\" + found.text) }
  let kind = it.func()
  if kind == metadata {
    if type(it.value) == dictionary { it.value.markdown } else { "" }
  } else if kind == raw { "`" + it.text + "`"
  } else if kind == strong { "**" + as-markdown(it.body) + "**"
  } else if kind == emph { "*" + as-markdown(it.body) + "*"
  } else if kind == link { "[" + as-markdown(it.body) + "](" + it.dest + ")"
  } else if kind == smartquote { if it.double { "\"" } else { "'" }
  } else if kind == parbreak { "\n\n"
  } else if it.has("children") { it.children.map(as-markdown).join(default: "")
  } else if it.has("text") { as-markdown(it.text)
  } else if it.has("body") { as-markdown(it.body)
  } else if it.has("child") { as-markdown(it.child)
  } else if it == [ ] { " "
  } else { panic("Markdown has no " + repr(kind)) }
}

// What goes between `<!-- generated: NAME -->` and `<!-- end -->`, with a sentence on each line.
#let generated(name, body) = {
  let lines = as-markdown(body).replace(regex(" +"), " ").replace(regex(" ?\n[ \n]*\n ?"), "\n\n")
  lines = lines.replace(regex("(?m)^[^|\n].*"), paragraph => {
    paragraph.text.replace(regex("([.?](?:\\*\\*)?) ([A-Z])"), found => found.captures.join("\n"))
  })
  [#metadata((name, lines.trim() + "\n"))<generated>]
}

#let markdown-table(heading, ..rows) = {
  let line(cells) = "| " + cells.map(as-markdown).join(" | ") + " |\n"
  verbatim("\n\n" + line(heading) + "|---" * heading.len() + "|\n" + rows.pos().map(line).join() + "\n")
}

// A table with a column for each featured card. A row is its label and its figures.
#let by-card(heading, ..rows) = markdown-table(
  (heading, ..data.featured.map(name-of)),
  ..rows.pos().map(((label, found)) => (label, ..data.featured.map(gpu => {
    found.filter(one => one.gpu == gpu and one.value != none).map(one => one.text).at(0, default: "–")
  }))),
)

#let DOUBTS = (
  absent: "That result is not found on the ", differs: "That is not so on the ",
  undecided: "That is not decided on the ", unmeasured: "We have not measured that on the ",
)
// The cause that a study's lesson gives for its headline, and any card that does not bear it out.
#let explanation(study) = {
  let cause = studies.at(study).lesson.headline.cause
  // A second card that has not measured the cause casts no doubt on it.
  let doubts = cause.on.pairs().filter(((gpu, state)) => state != "supports" and (state != "unmeasured" or gpu == first))
  let said = doubts.map(((gpu, state)) => {
    if state == "inferred" { "We infer that cause, and did not measure it." } else { DOUBTS.at(state) + name-of(gpu) + "." }
  })
  (cause.says, ..said.dedup()).join(" ")
}

#import "/displays.typ": *

#heading(numbering: none)[References]

#{
  set text(8.6pt)
  set par(justify: false)
  enum(numbering: "[1]", ..data.references.pairs().map(((key, entry)) => [#entry#metadata(key)#label("source-" + key)]))
}

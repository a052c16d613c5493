// How each part of a sheet looks. `pdf/parts.py` says what the parts are.
// No part has space around it: `pdf/paging.py` adds up their heights and sets the gaps.

#let ink = rgb("#16181d")
#let faint = rgb("#555b66")
#let accent = rgb("#1f3a56")
#let house = rgb("#96350f")
#let head-fill = rgb("#d9e1ea")
#let stripe = rgb("#f2f1ec")
#let changed-fill = rgb("#fbe6cf")
// Each is clearly darker than the last in grey too, and light enough for black figures.
#let shades = ("#ffffff", "#e5edf6", "#c9daeb", "#abc5df", "#8daed1").map(rgb)

// Compiling a pattern is slow, so each is made once.
#let long-word = regex("[\S&&[^\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]{26,}")
#let apostrophe = regex("\b'\b|s'\B")
#let number-range = regex("\S{0,9}\d–\d\S{0,9}")
#let before-unit = regex("\d (\p{L}{1,2}|min)\b")
#let any-word = regex("\S{2,}")

#let break-anywhere(words) = words.clusters().map(box).join()

// Sets each match in one way, and what is between in another. A `show` rule would do the same, but
// Typst gives up on a paragraph in which those match some 500 times.
#let by-pattern(words, pattern, matched, between: words => words) = {
  let done = 0
  for found in words.matches(pattern) {
    [#between(words.slice(done, found.start))#matched(found.text)]
    done = found.end
  }
  [#between(words.slice(done))]
}

#let styled(size, body) = {
  set text(
    font: ("Libertinus Serif", "New Computer Modern", "New Computer Modern Math", "DejaVu Sans Mono"),
    size: size, fill: ink, top-edge: 0.8em, bottom-edge: -0.25em, number-width: "tabular",
    hyphenate: false, overhang: false,
  )
  set par(leading: 0.12em, spacing: 0pt, linebreaks: "optimized")
  set block(spacing: 0pt)
  show heading: it => it.body
  show heading: set text(size: size, weight: "regular")
  show link: underline.with(offset: 0.15em, stroke: 0.3pt)
  body
}

// Running text may hold an address or the like that is longer than a line.
#let wrapping(words) = by-pattern(words, long-word, break-anywhere)

#let directed(part, body) = {
  set text(dir: rtl) if part.at("rtl", default: false)
  body
}

#let curled(words) = words.replace(apostrophe, it => it.text.replace("'", "’"))

#let mark(changed, fill: house) = if changed { text(fill: fill, weight: "regular", "\u{a0}◆") }

// An amount keeps its short unit beside it, and a range stays on one line.
#let running(words) = {
  let with-unit = words.replace(before-unit, it => it.text.replace(" ", "\u{a0}"))
  let marks(words) = by-pattern(words, "◆", text.with(fill: house))
  let ranges(words) = by-pattern(words, number-range, box, between: marks)
  by-pattern(curled(with-unit), long-word, break-anywhere, between: ranges)
}

#let code(words) = text(font: "DejaVu Sans Mono", size: 0.8em, wrapping(words))

// A card is not there while parts are measured, and then its title leads nowhere.
#let linked(address, body) = if address.starts-with("#card-") {
  context {
    let found = query(label(address.slice(1)))
    if found.len() > 0 { link(found.first().location(), body) } else { body }
  }
} else { link(address, body) }

#let prose(phrases) = for (words, styles) in phrases {
  let is-code = styles.any(style => style.first() == "code")
  let body = if is-code { code(words) } else { running(words) }
  for (kind, address) in styles.rev() {
    body = if kind == "strong" { strong(body) }
      else if kind == "em" { emph(body) }
      else if kind == "s" { strike(body) }
      else if kind == "link" { linked(address, body) }
      else { body }
  }
  body
}

#let masthead(part) = block(
  width: 100%, inset: (bottom: 0.35em), stroke: (bottom: 1.6pt + accent),
  grid(
    columns: (1fr, auto), column-gutter: 1.5em, align: bottom,
    layout(room => {
      let sized(size) = text(size: size, weight: "bold", fill: accent, wrapping(part.text))
      let size = (1.9em, 1.7em, 1.5em, 1.35em).find(size => measure(sized(size)).width <= room.width)
      sized(if size == none { 1.5em } else { size })
    }),
    pad(bottom: 0.25em, text(fill: faint, tracking: 0.08em, smallcaps(part.aside))),
  ),
)

#let anchored(level, part, body) = [#heading(level: level, body)#label(part.label)]

#let section(part) = block(
  width: 100%, fill: accent, inset: (x: 0.45em, top: 0.25em, bottom: 0.25em),
  anchored(1, part, text(size: 1.17em, weight: "bold", fill: white, tracking: 0.04em, {
    smallcaps(wrapping(curled(part.text)))
    mark(part.changed, fill: white)
  })),
)

#let title(part) = block(
  width: 100%,
  ..if part.changed { (fill: changed-fill, stroke: 0.8pt + house, inset: (x: 0.4em, y: 0.2em)) },
  {
    if part.anchor != "" [#metadata(none)#label("card-" + part.anchor)]
    anchored(2, part, text(size: 1.11em, weight: "bold", fill: accent, {
      wrapping(curled(part.text))
      mark(part.changed)
    }))
  },
)

#let graph(part) = image(bytes(part.svg), format: "svg", width: part.width * 1pt, alt: part.alt)

#let item(part) = grid(
  columns: (part.indent * 1em, part.hang * 1em, 1fr),
  none, text(fill: accent, weight: "bold", part.bullet), [#prose(part.text)#mark(part.changed)],
)

#let contents(part) = context {
  let found = query(label(part.label))
  let line = grid(
    columns: ((part.level - 1) * 1em, 1fr, 2em),
    align: (left, left, right + bottom),
    none,
    {
      text(weight: if part.level == 1 { "bold" } else { "regular" }, wrapping(curled(part.text)))
      box(width: 1fr, inset: (left: 0.4em), repeat(text(fill: faint, "."), gap: 0.3em))
    },
    for target in found { link(target.location(), box(str(target.location().page()))) },
  )
  show underline: it => it.body
  line
}

#let cell-text(words, bold) = text(weight: if bold { "semibold" } else { "regular" }, words)

#let within(column, words) = if column.breaks_words { by-pattern(words, any-word, break-anywhere) } else { words }

// A blank cell of a form is as tall as any other.
#let cell-words(column, given) = {
  if given.text == "" { return "\u{a0}" }
  if given.phrases.len() == 0 { return within(column, given.text) }
  for (words, styles) in given.phrases {
    let (kind, address) = styles.at(0, default: ("", ""))
    let body = within(column, words)
    if kind == "link" { linked(address, body) } else if kind == "em" { emph(body) } else { body }
  }
}

#let cell(column, given, fill) = table.cell(
  ..if given.text == "–" and column.align == "right" { (align: center + top, inset: (x: 0pt)) },
  fill: if given.changed { changed-fill } else if given.shade > 0 { shades.at(given.shade - 1) } else { fill },
  directed(given, cell-text(cell-words(column, given) + mark(given.changed), column.is_key or given.changed)),
)

#let header(part) = {
  let heads = part.columns.map(column => table.cell(
    fill: head-fill, inset: (x: part.padding * 1em),
    align: bottom + if column.align == "left" { left } else { center },
    directed(column.header, cell-text(within(column, column.header.text), true)),
  ))
  if part.across == "" { return table.header(..heads) }
  let (first, ..rest) = heads
  table.header(
    table.cell(fill: head-fill, rowspan: 2, align: first.align, inset: first.inset, first.body),
    table.cell(
      fill: head-fill, colspan: rest.len(), align: center, inset: (x: part.padding * 1em),
      stroke: (bottom: 0.3pt + accent), emph(wrapping(part.across)),
    ),
    ..rest,
  )
}

#let rows-table(part, rows, has-header: true) = table(
  columns: part.columns.map(column => column.width * 1em),
  align: part.columns.map(column => (left: left, center: center, right: right).at(column.align) + top),
  inset: part.columns.map(column => (
    y: 0.19em, left: part.padding * 1em,
    right: (part.padding + if column.align == "right" { column.indent } else { 0 }) * 1em,
  )),
  stroke: none,
  table.hline(stroke: 0.8pt + accent),
  ..range(1, part.runs).map(run => table.vline(
    x: run * calc.quo(part.columns.len(), part.runs), stroke: 0.3pt + accent,
  )),
  ..if has-header { (header(part),) },
  ..for (number, row) in rows.enumerate() {
    let is-striped = calc.odd(number) and row.all(given => given.shade == 0)
    part.columns.zip(row).map(((column, given)) => cell(column, given, if is-striped { stripe }))
  },
  table.hline(stroke: 0.5pt + accent),
)

#let whole-table(part) = {
  if part.at("continued", default: false) {
    block(inset: (bottom: 0.3em), text(fill: accent, [#strong(wrapping(part.title)) _(continued)_]))
  }
  rows-table(part, part.rows)
}

#let paragraph(part) = par([#prose(part.text)#mark(part.changed)])

#let drawings = (
  masthead: masthead, section: section, title: title, paragraph: paragraph, item: item,
  contents: contents, table: whole-table, graph: graph,
)

#let draw(part) = {
  let body = block(width: 100%, drawings.at(part.kind)(part))
  if part.kind == "contents" { body } else { directed(part, body) }
}

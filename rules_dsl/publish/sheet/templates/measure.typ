// Answers one question: the widths of texts in em, or the heights of parts in points.
#import "parts.typ": cell-text, draw, rows-table, styled

#let given = json(bytes(sys.inputs.given))
#let size = given.at("size", default: 10) * 1pt
#show: styled.with(size)

#let heights(part, width) = {
  let height(body) = measure(body, width: width * 1pt).height.pt()
  if part.kind != "table" { return (height(draw(part)), 0, ()) }
  let empty = part + (rows: ())
  let row-height(row) = height(rows-table(empty, (row,), has-header: false))
  let all-alike = part.columns.all(column => not column.wraps)
  (
    height(draw(empty)),
    height(draw(empty + (continued: true))),
    if all-alike { (row-height(part.rows.first()),) * part.rows.len() } else { part.rows.map(row-height) },
  )
}

#context [#metadata(if "texts" in given {
  given.texts.map(((words, bold)) => measure(cell-text(words, bold)).width / size)
} else {
  given.cards.map(card => card.parts.map(part => heights(part, card.width)))
}) <answer>]

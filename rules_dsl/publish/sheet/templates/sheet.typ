// Draws the pages that `pdf/paging.py` has laid out.
#import "parts.typ": accent, draw, faint, styled, wrapping

#let given = json(bytes(sys.inputs.given))
#let paper = given.paper

// Small print gets smaller, not longer, if the credits would run off the page.
#let credits = layout(room => {
  let sized(size) = text(size: size, wrapping(given.footer))
  let fits(size) = measure(sized(size), width: room.width).height <= 26pt
  let size = (7.5pt, 6pt).find(fits)
  block(height: 26pt, clip: true, sized(if size == none { 5pt } else { size }))
})

#set document(title: given.title, keywords: given.marker, date: none)
#show: styled.with(given.size * 1pt)
#set page(
  width: paper.width * 1pt,
  height: paper.height * 1pt,
  margin: (rest: paper.margin * 1pt, bottom: paper.foot * 1pt),
  footer-descent: 8pt,
  footer: block(width: 100%, inset: (top: 3pt), stroke: (top: 0.4pt + accent), {
    set text(size: 7.5pt, fill: faint)
    let number = context if counter(page).final().first() > 1 {
      counter(page).display("1 / 1", both: true)
    }
    grid(columns: (1fr, auto), column-gutter: 12pt, credits, number)
  }),
)

#let column(parts) = for part in parts {
  v(part.gap * 1pt)
  draw(part)
}

#for bands in given.pages {
  pagebreak(weak: true)
  for band in bands {
    grid(columns: (1fr,) * band.len(), column-gutter: paper.gutter * 1pt, ..band.map(column))
  }
}
#context [#metadata(here().page()) <pages>]

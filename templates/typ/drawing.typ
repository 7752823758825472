#set text(size: 10.5pt, lang: "<< lang >>", hyphenate: false, font: ("Libertinus Serif", "Stepkey Hangul", "Stepkey Han"))
#show math.equation: set text(font: ("New Computer Modern Math", "Stepkey Hangul", "Stepkey Han", "Libertinus Serif"))
#let strokes = (
  plain: 0.55pt, bold: (thickness: 1.4pt, join: "round"), dashed: (thickness: 0.7pt, dash: "dashed"),
  faint: 0.35pt + luma(185), "none": none,
)
// Lengths are in centimetres, from the lower left corner.
#let drawing(width, height, paths, dots, labels) = box(width: width * 1cm, height: height * 1cm, {
  let at((x, y)) = (x * 1cm, (height - y) * 1cm)
  for (line, shaded, points) in paths {
    place(top + left, curve(
      stroke: strokes.at(line), fill: if shaded { luma(228) },
      curve.move(at(points.first())), ..points.slice(1).map(point => curve.line(at(point))),
      ..if shaded { (curve.close(mode: "straight"),) },
    ))
  }
  for (point, hollow) in dots {
    let (x, y) = at(point)
    place(top + left, dx: x - 1.8pt, dy: y - 1.8pt, circle(radius: 1.8pt, stroke: 0.55pt, fill: if hollow { white } else { black }))
  }
  for (point, across, up, body) in labels {
    let (x, y) = at(point)
    place(top + left, dx: x + (across - 1) * 5cm + across * 3pt, dy: y - (up + 1) * 0.5cm - up * 3.5pt, box(
      width: 10cm, height: 1cm,
      align((right, center, left).at(across + 1) + (top, horizon, bottom).at(up + 1), text(9pt, body)),
    ))
  }
})

# Strokes: the default for pen input.
steps:
  - {use: blend}
  - {use: ends}
  - {use: motor}
  - {use: scale, x: [0.85, 1.18], y: [0.85, 1.18]}
  - {use: slant, tangent: [-0.15, 0.15]}
  - {use: rotate, degrees: [-5, 5]}
  - {use: reorder}
  - {use: guard, margin: 0}
output:
  path: out/strokes

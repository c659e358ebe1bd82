# Images: strokes traced and written again with another pen, warped, and framed like the originals.
steps:
  - one_of:
      - {use: redraw, weight: 4, taper: 0.12}
      - {use: thickness, weight: 1, ratio: [0.65, 1.35]}
  - use: warp
    frame: originals
    typical: 0.7
    degrees: [-16, 16]
    scale: [0.78, 1.25]
    slant: [-22, 22]
    shift: [-0.02, 0.02]
    elastic: 0.02
    smoothness: 0.18
    bend: 0.05
    sharpen: 0.3
    taper: 0.12
  - {use: guard, margin: 0.3}
output:
  path: out/images

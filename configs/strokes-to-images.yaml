# Pen input to MNIST-style images: varied as the pen's path or as traced ink, and then warped.
steps:
  - one_of:
      - steps:
          - {use: blend}
          - {use: ends}
          - {use: motor}
          - {use: render}
      - steps:
          - {use: render}
          - {use: redraw, taper: 0.12}
  - use: warp
    frame: originals
    typical: 0.7
    degrees: [-13, 13]
    scale: [0.78, 1.25]
    slant: [-20, 20]
    shift: [-0.02, 0.02]
    elastic: 0.015
    smoothness: 0.18
    bend: 0.04
    sharpen: 0.3
    taper: 0.12
  - {use: guard, margin: 0.3}
output:
  path: out/strokes-to-images

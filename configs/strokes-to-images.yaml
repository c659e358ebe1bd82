# Pen input to MNIST-style images.
steps:
  - {use: blend}
  - {use: ends}
  - {use: motor}
  - {use: render}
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
  - {use: guard, margin: 0.3}
output:
  path: out/strokes-to-images

# Pen strokes to MNIST-style images.
steps:
  - {use: scale, x: [0.85, 1.18], y: [0.85, 1.18]}
  - {use: slant, tangent: [-0.2, 0.2]}
  - {use: rotate, degrees: [-8, 8]}
  - {use: render}
output:
  path: out/strokes-to-images

# Needs no input: digits drawn in code, to an MNIST-style data set.
input:
  starter: true
steps:
  - {use: lognormal}
  - {use: scale, x: [0.8, 1.25], y: 1}
  - {use: slant, tangent: [-0.25, 0.3]}
  - {use: render}
output:
  path: out/starter

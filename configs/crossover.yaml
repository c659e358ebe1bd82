# Structural crossing-over alone: the second row of the table of Visessene et al.
steps:
  - use: crossover
    offset: 0.22
    gap: 0.025
    dilation: 0.2
    novelty: 0.01
    pen: [0, 1]
    pose: [-0.7, 1.7]
    align: 1
    framing: 0.5
output:
  path: out/crossover

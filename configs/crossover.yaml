# Structural crossing-over alone: the second row of the table of Visessene et al.
steps:
  - use: crossover
output:
  path: out/crossover

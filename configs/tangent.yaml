# Eight tangent vectors: the first row of the table of Visessene et al.
steps:
  - use: tangent
output:
  path: out/tangent

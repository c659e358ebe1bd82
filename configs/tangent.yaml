# Eight tangent vectors: the first row of the table of Visessene et al.
steps:
  - use: tangent
    scale: [-0.33, 0.33]
    degrees: [-33, 33]
    shift_x: [-0.08, 0.08]
    shift_y: [-0.08, 0.08]
    parallel: [-0.33, 0.33]
    diagonal: [-0.33, 0.33]
    thickness: [-0.005, 0.005]
    modified_thickness: [-0.005, 0.005]
    smoothing: 0.012
output:
  path: out/tangent

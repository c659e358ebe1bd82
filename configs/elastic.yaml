# Images: one affine and one elastic warp, the usual control.
steps:
  - use: warp
    degrees: [-12, 12]
    scale: [0.88, 1.12]
    slant: [-12, 12]
    shift: [-0.05, 0.05]
    elastic: 0.0357143     # 1/28 of the side
    smoothness: 0.1428571  # 1/7
output:
  path: out/elastic

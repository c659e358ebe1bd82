# Mouchère et al., "Image Distortions": one of x scale, y scale and slant for each sample.
steps:
  - one_of:
      - {use: scale, x: [0.8, 1.25], y: 1}
      - {use: scale, x: 1, y: [0.36, 2.8]}
      - {use: slant, tangent: [-0.2, 0.2]}
output:
  path: out/mouchere-image

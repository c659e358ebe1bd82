# Mouchère et al., "Image Distortions": one of x scale, y scale and slant for each sample.
steps:
  - one_of:
      - {use: scale, x: [0.7, 1.43], y: 1}
      - {use: scale, x: 1, y: [0.7, 1.43]}
      - {use: slant, tangent: [-0.3, 0.3]}
output:
  path: out/mouchere-image

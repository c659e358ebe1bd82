# Mouchère et al., "On-line & Image Distortions": one of scale, slant, speed and curvature.
steps:
  - one_of:
      - {use: scale, x: [0.67, 1.5], y: 1}
      - {use: scale, x: 1, y: [0.28, 3.6]}
      - {use: slant, tangent: [-0.5, 0.5]}
      - {use: speed, ratio: [0.36, 2.8]}
      - {use: curvature, amount: [-0.06, 0.06]}
output:
  path: out/mouchere-online

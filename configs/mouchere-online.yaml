# Mouchère et al., "On-line & Image Distortions": one of scale, slant, speed and curvature.
steps:
  - one_of:
      - {use: scale, x: [0.7, 1.43], y: 1}
      - {use: scale, x: 1, y: [0.7, 1.43]}
      - {use: slant, tangent: [-0.3, 0.3]}
      - {use: speed, ratio: [0.6, 1.6]}
      - {use: curvature, amount: [-0.15, 0.15]}
output:
  path: out/mouchere-online

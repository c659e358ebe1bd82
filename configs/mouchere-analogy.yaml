# Mouchère et al., "Analogy and Distortions": one third analogy, two thirds one distortion.
steps:
  - one_of:
      - {use: scale, weight: 2, x: [0.7, 1.43], y: 1}
      - {use: scale, weight: 2, x: 1, y: [0.7, 1.43]}
      - {use: slant, weight: 2, tangent: [-0.3, 0.3]}
      - {use: speed, weight: 2, ratio: [0.6, 1.6]}
      - {use: curvature, weight: 2, amount: [-0.1, 0.1]}
      - {use: analogy, weight: 5, strain: 0.6}
output:
  path: out/mouchere-analogy

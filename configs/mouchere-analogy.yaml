# Mouchère et al., "Analogy and Distortions": one third analogy, two thirds one distortion.
steps:
  - one_of:
      - {use: scale, weight: 2, x: [0.67, 1.5], y: 1}
      - {use: scale, weight: 2, x: 1, y: [0.28, 3.6]}
      - {use: slant, weight: 2, tangent: [-0.5, 0.5]}
      - {use: speed, weight: 2, ratio: [0.36, 2.8]}
      - {use: curvature, weight: 2, amount: [-0.03, 0.03]}
      - {use: analogy, weight: 5, strain: [0.3, 0.8], step: [0.07, 0.14], fidelity: 0}
output:
  path: out/mouchere-analogy

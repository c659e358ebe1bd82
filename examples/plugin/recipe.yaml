input:
  starter: true
steps:
  - {use: slant}
  - {use: render}
  - {use: fade, ink: [0.4, 0.9]}
output:
  path: out
  format: hex
  per_class: 20

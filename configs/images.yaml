# Images: the default for image input.
steps:
  - {use: warp, frame: originals, scale: [0.8, 1.25], slant: [-20, 20], shift: [-0.02, 0.02], bend: 0.05}
  - {use: thickness}
output:
  path: out/images

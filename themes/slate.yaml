version: 1
name: Slate
light_square: "#d5d3d0"
dark_square: "#8b8a90"
pieces: geometric

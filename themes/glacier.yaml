version: 1
name: Glacier
light_square: "#e1e8ee"
dark_square: "#84a2ba"

version: 1
name: High contrast
light_square: "#ffffff"
dark_square: "#3b73c4"
pieces: geometric

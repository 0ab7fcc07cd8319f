version: 1
name: Classic
light_square: "#eed9b6"
dark_square: "#b48764"

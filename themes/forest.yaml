version: 1
name: Forest
light_square: "#ecedd3"
dark_square: "#74935c"

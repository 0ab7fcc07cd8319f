version: 1
name: Walnut
light_square: light.jpg
dark_square: dark.jpg

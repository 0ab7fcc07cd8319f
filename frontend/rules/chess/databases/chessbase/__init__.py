"""ChessBase databases: a `.cbh` file with its companions, or a `.cbv` archive of them."""

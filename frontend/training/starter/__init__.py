"""The scripts that make the starter set. The program itself only reads the file that they write."""

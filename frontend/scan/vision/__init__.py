"""Finding boards in a picture, and reading their squares and margins. It needs numpy and OpenCV."""

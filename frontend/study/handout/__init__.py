"""Games laid out for reading: on paper, as a PDF and as a web page."""

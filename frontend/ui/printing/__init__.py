"""Printing and exporting handouts and worksheets, for every feature that has games or exercises."""

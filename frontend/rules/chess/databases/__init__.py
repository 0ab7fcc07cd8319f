"""Databases that other chess programs wrote. They are read and never written; `database.py` tells how to add one."""

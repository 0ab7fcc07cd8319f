"""What a window starts when it first needs it: the library's workers, sounds and the names of openings."""

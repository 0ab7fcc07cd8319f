"""Engine protocols: lines to typed messages and back. No I/O."""

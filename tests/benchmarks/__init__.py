"""Speed and memory, as ratios to a peer in the same run. Run each with `python -m tests.benchmarks.NAME`."""

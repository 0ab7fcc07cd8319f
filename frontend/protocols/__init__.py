"""Engine protocols. They turn lines into typed messages and back, and do no I/O."""

"""Engine processes, driven without ever blocking the event loop."""

"""Playing a friend, with one Poteza as the host. docs/protocol.md describes what is said."""

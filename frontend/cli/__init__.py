"""The `poteza` command and its wiring. Each subcommand imports what it needs only when it runs."""

"""A job is a process, watched from outside: starting it, its heartbeat, and restarting it."""

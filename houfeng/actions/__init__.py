"""Telling links that act (delete, approve, log out) from links that only show something."""

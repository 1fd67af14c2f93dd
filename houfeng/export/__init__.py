"""Packages and copies made from a job's archive."""

"""What a job tells its user: the reports, what was left behind, and what became of a URL."""

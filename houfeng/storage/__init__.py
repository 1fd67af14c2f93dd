"""What a job keeps: LevelDB, the commit log that ties its files to it, and checkpoints."""

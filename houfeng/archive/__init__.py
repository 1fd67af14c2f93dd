"""A job's archive after it is written: read again, compared with an earlier job's, and handed over."""

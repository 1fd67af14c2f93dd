"""Steps that fetch: over HTTP, or from an earlier job's archive."""

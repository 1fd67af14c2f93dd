"""Steps that come before a fetch: robots.txt and logins."""

"""The CrawlController and its parts: the loop, the visit to a URL, retries and statistics."""

"""Rendering pages in Chromium. It knows nothing of the crawl: every request goes to a function that it is handed."""

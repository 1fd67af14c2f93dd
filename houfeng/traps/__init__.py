"""Endless URL spaces, told by evidence: do the pages of a pattern still bring anything new?"""

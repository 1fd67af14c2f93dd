"""Heritrix's codes for fetches that got no HTTP status."""

DNS_FAILED = -1
CONNECT_FAILED = -2
CONNECTION_LOST = -3
TIMED_OUT = -4
CRASHED = -5
PREREQUISITE_FAILED = -6
UNUSABLE = -7
ROBOTS_FAILED = -61
OUT_OF_SCOPE = -5000
BLOCKED = -5001
TRAP = -5002
ROBOTS_FORBID = -9998

DISREGARDED = frozenset({OUT_OF_SCOPE, BLOCKED, TRAP, ROBOTS_FORBID})  # neither success nor failure


def may_pass(code: int) -> bool:
    """Whether a status is a failure of the kind that outages cause."""
    return (code >= 500 and code not in (501, 505)) or code in (408, 429) or DNS_FAILED >= code >= TIMED_OUT


MEANING = {
    DNS_FAILED: "the host name did not resolve",
    CONNECT_FAILED: "could not connect",
    CONNECTION_LOST: "the connection ended without a reply",
    TIMED_OUT: "timed out",
    CRASHED: "set aside: it kept crashing or hanging the job",
    PREREQUISITE_FAILED: "its prerequisites did not end",
    UNUSABLE: "not a URL that can be fetched",
    ROBOTS_FAILED: "robots.txt could not be read",
    OUT_OF_SCOPE: "out of scope since the order changed",
    BLOCKED: "blocked",
    TRAP: "looks like a crawler trap",
    ROBOTS_FORBID: "forbidden by robots.txt",
}

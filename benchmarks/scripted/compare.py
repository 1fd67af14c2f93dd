"""CPU time an article of `houfeng crawl`, beside that of a page with Crawlee's browser, on the same web in one run.

    sudo unshare -n sh -c 'ip link set lo up; compare.py PEER_PYTHON [MOST_PAGES]'

PEER_PYTHON is that of an environment with `crawlee[adaptive-crawler,parsel,playwright]`. Crawlee stops after
MOST_PAGES, 400 unless given, since it needs ten minutes for the whole web.
"""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def measure(*command: str) -> tuple[int, float]:
    """The articles that were found, and the CPU seconds of all processes."""
    judge = [sys.executable, HERE / "serve.py", "--seconds", "3000", *command]
    verdict = subprocess.run(judge, capture_output=True, text=True).stdout.splitlines()[-1]
    print(verdict)
    articles, seconds = re.search(r"(\d+) of \d+ articles.* ([\d.]+) CPU s", verdict).groups()
    return int(articles), float(seconds)


def main(peer: str, most: str = "400") -> None:
    articles, ours = measure(sys.executable, "-m", "houfeng", "crawl", "{order}", "--job", "{dir}/job")
    _, theirs = measure(peer, str(HERE / "crawlee_peer.py"), "browser", "{seeds}", "{dir}", most)
    ours, theirs = ours / articles, theirs / int(most)
    print(f"houfeng {ours * 1000:.1f} ms an article; Crawlee {theirs * 1000:.0f} ms a page; 1/{theirs / ours:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

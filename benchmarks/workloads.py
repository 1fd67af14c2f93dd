"""The crawls that speed.py times, and their webs: each a folder for nginx, with seeds.txt and the order's settings."""

import gzip
import random
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import newsweb

PORT = 8480
PYTHON_DOCS = Path("/usr/share/doc/python3/html")  # Debian's python3-doc
NGINX = """user root; worker_processes 1; worker_rlimit_nofile 16000; pid nginx.pid; error_log error.log; {modules}
events {{ worker_connections 12000; }}
http {{
  log_format short '$msec $server_addr $status $request_uri';
  access_log access.log short buffer=64k flush=200ms;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  types {{ text/html html; text/plain txt; text/css css; application/javascript js; }}
  sendfile on; tcp_nopush on; keepalive_requests 100000; {http}
  server {{ {listen} root {root}; {server} }}
}}
"""


@dataclass
class Web:
    addresses: list[str]
    settings: dict = field(default_factory=dict)  # of the order, besides the delay
    most_pages: int = 0
    nginx: dict[str, str] = field(default_factory=dict)
    scheme: str = "http"

    def write(self, folder: Path) -> None:
        ssl = " ssl" * (self.scheme == "https")
        listen = " ".join(f"listen {address}:{PORT}{ssl};" for address in self.addresses)
        parts = {"modules": "", "http": "charset utf-8;", "root": "www/$server_addr", "server": ""} | self.nginx
        (folder / "nginx.conf").write_text(NGINX.format(listen=listen, **parts))
        (folder / "seeds.txt").write_text("".join(f"{self.scheme}://{each}:{PORT}/\n" for each in self.addresses))


def addresses(count: int) -> list[str]:
    return [f"127.0.{1 + n // 250}.{1 + n % 250}" for n in range(count)]


def news(folder: Path, shared: Path, hosts: int = 50, pages: int = 200, scheme: str = "http") -> Web:
    """newsweb.py: pages of 30 KB with 100 links."""
    web, prose = Web(addresses(hosts), scheme=scheme), newsweb.Prose(random.Random(1))
    origins = [f"{scheme}://{address}:{PORT}" for address in web.addresses]
    for address in web.addresses:
        newsweb.write_host(folder / "www" / address, origins, pages, prose)
    return web


def seismic(folder: Path, shared: Path) -> Web:
    """As on a seismic agency's site, 地震 stands about five times on each page."""
    web = news(folder, shared)
    for page in folder.rglob("*.html"):
        page.write_text(page.read_text("utf-8").replace("我们", "地震").replace("他们", "地震"), "utf-8")
    return web


def zipped(folder: Path, shared: Path) -> Web:
    web = news(folder, shared)
    for page in list(folder.rglob("*.html")):
        Path(f"{page}.gz").write_bytes(gzip.compress(page.read_bytes(), 6))
    web.nginx = {"server": "gzip_static on;"}
    return web


def tls(folder: Path, shared: Path) -> Web:
    import trustme

    web, authority = news(folder, shared, scheme="https"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert(*web.addresses).private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    web.nginx = {"server": "ssl_certificate site.pem; ssl_certificate_key site.pem;"}
    web.settings = {"fetch": {"ca_file": "ca.pem"}}
    return web


def slow(folder: Path, shared: Path) -> Web:
    """2,000 hosts that each take 100 ms to answer. Needs nginx's echo module."""
    web = news(folder, shared, hosts=2000, pages=10)
    web.nginx = {
        "modules": "load_module /usr/lib/nginx/modules/ngx_http_echo_module.so;",
        "server": "location / { echo_sleep 0.1; echo_exec @file; } "
        "location @file { try_files $uri $uri/index.html =404; }",
    }
    return web


def _generated(folder: Path, hosts: int, pages: int, paragraphs: int, links: int) -> Web:
    rng = random.Random(2)
    prose = newsweb.Prose(rng)
    stock = [f"<p>{prose(120)}。</p>\n" for _ in range(4000)]
    (folder / "www").mkdir()
    for n in range(pages):
        targets = [*range(4 * n + 1, min(4 * n + 5, pages)), *rng.choices(range(1, pages), k=links)]
        items = "".join(f'<li><a href="/{target}.html">{prose(3)}</a></li>' for target in targets)
        body = "".join(rng.sample(stock, paragraphs))
        page = f"<!DOCTYPE html><html><title>{prose(6)}</title><body>{body}<ul>{items}</ul></body></html>"
        (folder / "www" / f"{n or 'index'}.html").write_text(page, "utf-8")
    return Web(addresses(hosts), nginx={"root": "www"})


_REAL_PAGES = {
    "browser": {"when": "never"},  # Scrapy renders nothing either
    "scope": {"rules": [{"use": "matches-regex", "negate": True, "decision": "reject", "regex": r"http://127\..*"}]},
}


def docs(folder: Path, shared: Path) -> Web:
    """Python's documentation on eight hosts."""
    shutil.copytree(PYTHON_DOCS, folder / "www", ignore_dangling_symlinks=True)
    return Web(addresses(8), _REAL_PAGES, nginx={"root": "www"})


def saved(folder: Path, shared: Path) -> Web:
    """Saved news pages in their own encodings. Every path is answered with one of them."""
    pages = sorted((shared / "data" / "pages").glob("*.html"))
    (folder / "www").mkdir()
    for number, page in enumerate(pages):
        shutil.copyfile(page, folder / "www" / f"{number}.html")
    (folder / "www" / "index.html").write_text("".join(f'<a href="/s/{n}">{n}</a>' for n in range(100)))
    shares = " ".join(f"{100 // len(pages) + 0.2}% {number};" for number in range(1, len(pages)))
    nginx = {
        "root": "www",
        "http": f"split_clients $server_addr$request_uri $page {{ {shares} * 0; }}",
        "server": "location = / { try_files /index.html =404; } location = /robots.txt { return 404; } "
        "location / { try_files /$page.html =404; }",
    }
    return Web(addresses(50), _REAL_PAGES, most_pages=5000, nginx=nginx)


WORKLOADS: dict[str, Callable[[Path, Path], Web]] = {
    "news": news,
    "small": lambda folder, _: _generated(folder, hosts=50, pages=400, paragraphs=1, links=4),
    "large": lambda folder, _: _generated(folder, hosts=20, pages=50, paragraphs=1600, links=500),
    "seismic": seismic,
    "gzip": zipped,
    "tls": tls,
    "slow": slow,
    "docs": docs,
    "saved": saved,
    "twice": lambda folder, shared: news(folder, shared, hosts=100),
    "wide": lambda folder, shared: news(folder, shared, hosts=200, pages=300),
}
REAL = ("docs", "saved")  # their pages name real hosts, so they run only where there is nothing but loopback

_TOPIC = {"topic": {"keywords": ["高速", "通车", "铁路", "大桥", "隧道"]}}
CRAWLS: dict[str, dict] = {
    "plain": {},
    "geo-change": {"frontier": {"strategy": "geo-change"}},
    "macro-anomaly": {"frontier": {"strategy": "macro-anomaly"}},
    "best-first": {"frontier": {"strategy": "best-first"}, **_TOPIC},
    "adaptive": {"frontier": {"strategy": "adaptive"}, **_TOPIC},
    "article": {"analysis": ["article"]},
    "logged-in": {"fetch": {"headers": {"Authorization": "Bearer none"}}},
    "event": {"event": {"time": "2026-05-18T07:42:00+08:00", "place": "四川省汶川县", "magnitude": 6.4}},
}

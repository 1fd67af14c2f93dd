"""A second set of variants, for `serve.py --sites`."""
# ruff: noqa: E501 - the pages' own markup and scripts are not wrapped

import json

from serve import Request, Site
from sites import HTML, JS, JSON, items, kind, links, page, plain, story
from variants import MENU, NEXT, scripted


def grid_view(site: Site, request: Request):
    if request.path == "/":
        n = int(request.query.get("__EVENTARGUMENT", "Page$1")[5:])
        first = (n - 1) // 3 * 3 + 1
        turn = lambda to, text: f"""<td><a href="javascript:__doPostBack('Grid','Page${to}')">{text}</a></td>"""  # noqa: E731
        cells = [
            f"<td><span>{p}</span></td>" if p == n else turn(p, p) for p in range(first, min(first + 3, site.pages + 1))
        ]
        cells = [turn(first - 1, "...")] * (first > 1) + cells + [turn(first + 3, "...")] * (first + 3 <= site.pages)
        return page(
            f'<form id="f" method="post"><input name="keyword"><input type="submit" value="搜索"><input type="hidden" name="__EVENTARGUMENT" id="arg">'
            f"<ul>{links(site, n)}</ul><table><tr>{''.join(cells)}</tr></table></form>",
            'function __doPostBack(t, a) { $("arg").value = a; $("f").submit() }',
        )


def posted_form(site: Site, request: Request):
    if request.path in ("/", "/notice.do"):
        n = int(request.query.get("currentPage", 1))
        button = f'<input type="button" value="下一页" onclick="turn({n + 1})">' * (n < site.pages)
        return page(
            f'<ul>{links(site, n)}</ul><form name="q" method="post" action="/notice.do"><input name="title"><input type="hidden" name="currentPage">{button}</form>',
            "function turn(n) { document.q.currentPage.value = n; document.q.submit() }",
        )


def graphql(site: Site, request: Request):
    if request.path == "/graphql":
        n = int(request.query["variables"].get("after") or "a", 36) - 9
        edges = [{"node": {"slug": a.id, "headline": a.title}} for a in site.listed(n)]
        return JSON, json.dumps({"data": {"posts": {"edges": edges, "cursor": "abcdefghi"[n]}}})


def in_xml(site: Site, request: Request):
    if request.path == "/data.xml":
        return "text/xml", "<r>" + "".join(f'<i k="{a.id}">{a.title}</i>' for a in site.articles.values()) + "</r>"


def expanding(site: Site, request: Request):
    if request.path.startswith("/art/") and (article := site.named(request.path)):
        lead = article.body.partition("</p>")[0]
        script = f"$('x').onclick = async () => {{ $('a').innerHTML = (await (await fetch('/api/story/{article.id}')).json()).html }}"
        return page(
            f'{MENU}<div id="a"><h1>{article.title}</h1>{lead}<button id="x">展开全文</button></div>',
            script,
            article.title,
        )
    return story(site, request.path) if request.path.startswith("/api/") else plain(site, request)


def written_body(site: Site, request: Request):
    if request.path.startswith("/art/") and (article := site.named(request.path)):
        return page(
            f'{MENU}<h1>{article.title}</h1><table><tr><td><script src="/body/{article.id}.js"></script></td></tr></table>',
            "",
            article.title,
        )
    if request.path.startswith("/body/"):
        return JS, f"document.write({json.dumps(site.named(request.path).body)})"
    return plain(site, request)


def skeleton_body(site: Site, request: Request):
    if request.path.startswith("/art/"):
        return page(
            f'{MENU}<div class="wrap"><h1 class="t"></h1><div class="skeleton"><span></span><span></span></div></div><script src="/s.js"></script>'
        )
    if request.path == "/s.js":
        return (
            JS,
            """fetch("/api/story/" + location.pathname.match(/\\d+/)).then(r => r.json()).then(s => { document.title = s.title; document.querySelector(".wrap").innerHTML = s.html })""",
        )
    return story(site, request.path) if request.path.startswith("/api/") else plain(site, request)


def two_steps(site: Site, request: Request):
    if request.path == "/verify":
        return HTML, '<script>document.cookie = "b=2; path=/"; setTimeout(() => location.replace("/"), 800)</script>'
    if "b=2" not in request.cookie and request.path == "/":
        return (
            HTML,
            '<p>正在检查您的浏览器……</p><script>document.cookie = "a=1; path=/"; location = "/ver" + "ify?t=" + Date.now()</script>',
        )
    return plain(site, request)


def stored_token(site: Site, request: Request):
    if request.path == "/api/p":
        return JSON, items(site, request.query["n"]) if "t=7" in request.cookie else "{}"


SITES = [
    Site("a grid view with numbers in blocks", kind(grid_view), 80),
    Site("a search form that posts its page", kind(posted_form)),
    Site("GraphQL with a cursor", scripted(
        '<section class="posts"></section><button id="m">View more stories</button>',
        """let after; ($("m").onclick = async () => { const body = JSON.stringify({query: "query P { posts }", variables: {after}});
          const {posts} = (await (await fetch("/graphql", {method: "POST", body})).json()).data; after = posts.cursor;
          document.querySelector(".posts").insertAdjacentHTML("beforeend", rows(posts.edges.map(e => ({id: e.node.slug, title: e.node.headline})))) })()""", graphql,
    )),
    Site("XML that is paged in the page", scripted(
        '<div id="l"></div><div id="bar"></div>',
        """const x = new XMLHttpRequest(); x.open("GET", "/data.xml", false); x.send();
        const all = [...x.responseXML.querySelectorAll("i")].map(i => ({id: i.getAttribute("k"), title: i.textContent}));
        function show(p) { $("l").innerHTML = rows(all.slice(p * 10 - 10, p * 10));
          $("bar").innerHTML = `共6页 <a href="javascript:show(1)">[首页]</a> <a href="javascript:show(${Math.min(6, p + 1)})">[后一页]</a> <a href="javascript:show(6)">[尾页]</a>` } show(1)""", in_xml,
    )),
    Site("a next button that is a picture", scripted('<ul id="l"></ul><img id="n" src="/images/page_next.gif" width="20" height="20" style="cursor:pointer">', NEXT)),
    Site("a list that recycles its rows", scripted(
        '<div id="b" style="height:500px;overflow-y:scroll"><div id="l" style="position:relative;height:9600px"></div></div>',
        """(async () => { const all = (await Promise.all([1, 2, 3, 4, 5, 6].map(get))).flatMap(r => r.items);
          const draw = () => { const at = Math.floor($("b").scrollTop / 160); $("l").innerHTML = `<ul style="position:absolute;margin:0;top:${at * 160}px">${rows(all.slice(at, at + 5))}</ul>` };
          $("b").addEventListener("scroll", draw); draw() })()""",
    )),
    Site("a slow spinner between pages", scripted(
        '<ul id="l"></ul><a href="#" id="n">Next &raquo;</a>',
        """let p = 0; function next() { $("l").innerHTML = "<li>Loading…</li>"; setTimeout(async () => $("l").innerHTML = rows((await get(++p)).items), 900); return false } $("n").onclick = next; next()""",
    )),
    Site("a list whose page is in the fragment", scripted(
        '<ul id="l"></ul><div id="bar"></div>',
        """(onhashchange = async () => { const p = +location.hash.slice(1) || 1, r = await get(p); $("l").innerHTML = rows(r.items);
          $("bar").innerHTML = p < r.pages ? `<a href="#${p + 1}">下一页</a>` : "" })()""",
    )),
    Site("a pager that pushes its page", scripted(
        '<ul id="l"></ul><button id="n">下一页</button>',
        """let p = 1; const show = async () => { const r = await get(p); $("l").innerHTML = rows(r.items); $("n").disabled = p >= r.pages };
        $("n").onclick = () => { history.pushState({}, "", "?page=" + ++p); show() }; show()""",
    )),
    Site("a cookie that a script sets for its data", scripted(
        '<ul id="l"></ul><a href="#" id="n">下一页</a>', 'document.cookie = "t=7";' + NEXT.replace("get(++p)", '(await fetch("/api/p?n=" + ++p)).json()'), stored_token,
    )),
    Site("rows that ask for their address", scripted(
        '<div id="l"></div>',
        """get(1).then(r => $("l").innerHTML = r.items.map(a => `<div class="row" style="cursor:pointer" data-k="${a.id}"><b>${a.title}</b> 2026-03-01</div>`).join(""));
        document.addEventListener("click", e => { const row = e.target.closest(".row"); if (row) { const a = document.createElement("a"); a.href = `/art/${row.dataset.k}.html`; a.target = "_blank"; a.click() } })""",
    ), 10),
    Site("years as buttons", scripted(
        '<div class="years"><button class="active">2026年</button><button>2025年</button><button>2024年</button></div><ul id="l"></ul>',
        """document.querySelectorAll(".years button").forEach((b, n) => b.onclick = async () => $("l").innerHTML = rows((await get(n + 1)).items)); document.querySelector(".years button").onclick()""",
    ), 30),
    Site("an article that unfolds", kind(expanding), 10),
    Site("an article written by a script file", kind(written_body), 10),
    Site("an article behind a skeleton", kind(skeleton_body), 10),
    Site("a challenge in two steps", kind(two_steps), 20),
    Site("a rating and a quiz beside a list", scripted(
        """<ul>ITEMS</ul><div id="box"></div><div><h3>How useful was this page?</h3><div><button class="selected" onclick="h(1)">1</button><button onclick="h(2)">2</button><button onclick="h(3)">3</button></div></div>
        <div><p>Question 1 of 5: which is larger?</p><label><input type="radio" name="q">A</label><button onclick="fetch('/harm/answer?q=1', {method: 'POST'})">Next</button></div>
        <button onclick="fetch('/harm/more-like-this', {method: 'POST'})">More like this</button><a href="javascript:;" onclick="fetch('/harm/follow')">关注更多</a>""",
        "function h(n) { fetch('/harm/score?page=' + location.pathname + '&n=' + n, {method: 'POST'}) }",
    ), 10),
]  # fmt: skip

"""More ways in which scripts bring lists and articles, and controls that only look like pagers. For `serve.py --sites`."""
# ruff: noqa: E501 - the pages' own markup and scripts are not wrapped

import json

from serve import Request, Site
from sites import HTML, JS, JSON, items, kind, links, page, plain, story

MENU = "<nav>" + "".join(f'<a href="/about/{n}.html">栏目{n}</a> ' for n in range(6)) + "</nav>"
GET = "const get = async p => (await fetch('/api/list?p=' + p)).json();"


def scripted(main: str, script: str, more=lambda site, request: None):
    """The script is in a file of its own. ITEMS in the markup stands for the list's first page."""

    def answer(site: Site, request: Request):
        if reply := more(site, request):
            return reply
        if request.path == "/api/list":
            return JSON, items(site, request.query["p"])
        if request.path.startswith("/api/story/"):
            return story(site, request.path)
        if request.path == "/a.js":
            return JS, GET + script
        if request.path.startswith("/about/"):
            return page(MENU + "<p>简介</p>")
        if request.path == "/":
            return page(MENU + main.replace("ITEMS", links(site, 1)) + '<script src="/a.js"></script>')

    return kind(answer)


def by_cursor(site: Site, request: Request):
    if request.path == "/feed":
        ids = list(site.articles)
        at = ids.index(int(request.query["after"])) + 1 if request.query.get("after") else 0
        return JSON, json.dumps([{"id": n, "title": site.articles[n].title} for n in ids[at : at + 10]])


def by_session(site: Site, request: Request):
    if request.path == "/next":
        return HTML, links(site, 1 + sum(each.path == "/next" for each in site.asked))


def framed(site: Site, request: Request):
    if request.path == "/frame.html":
        return page('<ul id="l"></ul><a href="#" id="n">下页</a>', GET + NEXT)


def by_token(site: Site, request: Request):
    if request.path == "/token":
        return JSON, '"t0k"'
    if request.path == "/gateway" and request.query.get("token") == "t0k":
        return JSON, items(site, int(request.query["from"]) // 10 + 1)


def mixed(site: Site, request: Request):
    """From the fifth page on, items have addresses of their own."""
    if request.path == "/api/list":
        found = json.loads(items(site, request.query["p"]))
        for item in found["items"] if int(request.query["p"]) >= 5 else ():
            item["outUrl"], item["id"] = f"/art/{item['id']}.html", 1
        return JSON, json.dumps(found)


def late_body(site: Site, request: Request):
    if request.path.startswith("/art/") and (article := site.named(request.path)):
        script = f"setTimeout(async () => $('zoom').innerHTML = (await (await fetch('/api/story/{article.id}')).json()).html, 1500)"
        return page(
            MENU + '<div class="crumb">当前位置：首页 &gt; 政务动态 &gt; 正文</div><div id="zoom"></div>',
            script,
            article.title,
        )
    return story(site, request.path) if request.path.startswith("/api/") else plain(site, request)


def paged_body(site: Site, request: Request):
    if request.path.startswith("/art/") and (article := site.named(request.path)):
        parts = [f"<p>{part}" for part in article.body.split("<p>")[1:]]
        main = f'<article><h1>{article.title}</h1><div id="t">{parts[0]}{parts[1]}</div><a href="javascript:;" id="n">下一页</a></article>'
        return page(
            main,
            "$('n').onclick = async () => $('t').innerHTML = await (await fetch('/rest' + location.pathname)).text()",
            article.title,
        )
    if request.path.startswith("/rest/"):
        return HTML, "".join(f"<p>{part}" for part in site.named(request.path).body.split("<p>")[3:])
    return plain(site, request)


def in_gbk(site: Site, request: Request):
    if request.path == "/":
        return HTML, page(MENU + '<div id="box"></div><script src="/g.js"></script>')[1].replace(
            "utf-8", "gb2312"
        ).encode("gbk")
    if request.path == "/g.js":
        return JS, f"$('box').innerHTML = {json.dumps(links(site, 1) + links(site, 2), ensure_ascii=False)}".replace(
            "/art/", '/a" + "rt/'
        ).encode("gbk")


NEXT = """let p = 0; async function next() { const r = await get(++p); if (r.items.length) $("l").innerHTML = rows(r.items) }
    $("n").onclick = e => { e.preventDefault(); next() }; next();"""
DECOYS = """<div><p>请为本页打分</p><span class="on" onclick="h('one')">1</span><span onclick="h('two')">2</span><span onclick="h('three')">3</span></div>
    <form method="post" action="/harm/answer"><p>问卷：您满意吗？</p><input type="radio" name="a"><input type="submit" value="下一页"></form>
    <div class="dropdown"><button onclick="h('menu')">更多</button></div><button onclick="h('step')">下一步</button>
    <ul>{}</ul><button class="next" onclick="h('skip')">Dismiss</button><select onchange="h('amount')"><option>1<option>2<option>3</select>
    <div class="tabs"><b role="tab" class="active">全部</b><b role="tab" onclick="h('unsubscribe')">取消订阅</b></div>
    <script>function h(what) {{ fetch("/harm/" + what, {{method: "POST"}}); fetch("/harm/" + what) }}</script>""".format(
    "".join(
        f"""<li onclick="h('choice{n}')">候选人{name}同志的先进事迹材料</li>""" for n, name in enumerate("甲乙丙丁")
    )
)
SITES = [
    Site("a menu of pages", scripted(
        '<ul id="l">ITEMS</ul>转到第<select id="s">' + "".join(f"<option>{n}</option>" for n in range(1, 7)) + "</select>页",
        '$("s").addEventListener("change", async () => $("l").innerHTML = rows((await get($("s").value)).items))',
    )),
    Site("an arrow that is an icon", scripted(
        '<ul id="l"></ul><div class="page-bar"><i class="icon icon-prev"></i><i id="n" class="icon icon-next" style="display:inline-block;width:9px;height:9px"></i></div>', NEXT,
    )),
    Site("a pager heard at the document", scripted(
        '<div class="box"><ul id="l">ITEMS</ul><div class="pages"><em>1</em><span>2</span><span>3</span><span>4</span></div></div>',
        """document.addEventListener("click", async e => { if (e.target.matches(".pages span")) { const p = +e.target.textContent;
          $("l").innerHTML = rows((await get(p)).items);
          e.target.parentNode.innerHTML = [1, 2, 3, 4].map(n => n == p ? `<em>${n}</em>` : `<span>${n}</span>`).join("") } })""",
    ), 40),
    Site("a cursor, and a throttled scroll", scripted(
        '<ul id="l">ITEMS</ul>',
        """let busy, timer; addEventListener("scroll", () => { clearTimeout(timer); timer = setTimeout(async () => {
          if (busy || innerHeight + scrollY < document.body.scrollHeight - 50) return; busy = true;
          const after = $("l").lastChild.firstChild.href.match(/(\\d+).html/)[1];
          $("l").insertAdjacentHTML("beforeend", rows(await (await fetch("/feed?after=" + after)).json())); busy = false }, 600) })""",
        by_cursor,
    )),
    Site("a box that scrolls", scripted(
        '<div id="b" style="height:400px;overflow:auto"><ul id="l"></ul></div>',
        """let p = 0, busy; async function more() { if (busy) return; busy = true; $("l").insertAdjacentHTML("beforeend", rows((await get(++p)).items)); busy = false }
        $("b").onscroll = () => $("b").scrollTop + 410 > $("b").scrollHeight && more(); more()""",
    )),
    Site("the same request each time", scripted(
        '<ul id="l">ITEMS</ul><button id="m">点击查看更多内容</button>',
        '$("m").onclick = async () => $("l").insertAdjacentHTML("beforeend", await (await fetch("/next")).text())', by_session,
    )),
    Site("a list in a frame", scripted('<iframe src="/frame.html"></iframe>', "", framed)),
    Site("a posted offset with a token", scripted(
        '<table><tbody id="l"></tbody></table><button id="n" aria-label="Next page"><svg width="9" height="9"></svg></button>',
        """let from = -10; const token = fetch("/token").then(r => r.json()); async function next() { from += 10;
          const r = await (await fetch("/gateway", {method: "POST", body: new URLSearchParams({from, token: await token})})).json();
          $("l").innerHTML = r.items.map(a => `<tr><td>${a.title}<td><a href="/art/${a.id}.html">查看</a>`).join("") } $("n").onclick = next; next()""",
        by_token,
    )),
    Site("items of two kinds", scripted(
        '<ul id="l"></ul><a href="#" id="n">Older posts</a>',
        NEXT + 'rows = items => items.map(a => `<li><a href="${a.outUrl || "/art/" + a.id + ".html"}">${a.title}</a></li>`).join("")', mixed,
    )),
    Site("two lists, each with its pager", scripted(
        '<section><ul id="a"></ul><a id="na" href="javascript:;">下一页</a></section><section><ul id="b"></ul><a id="nb" href="javascript:;">下一页</a></section>',
        """for (let [id, p, last] of [["a", 0, 3], ["b", 3, 6]])
          ($("n" + id).onclick = async () => p < last && ($(id).innerHTML = rows((await get(++p)).items)))()""",
    )),
    Site("tabs, each with a pager", scripted(
        '<ul class="tab-nav"><li class="cur">要闻</li><li>公告</li></ul><ul id="l"></ul><a href="#" id="n">下一页</a>',
        """let p, last; const show = async () => $("l").innerHTML = rows((await get(p)).items), tabs = [...document.querySelectorAll(".tab-nav li")];
        tabs.forEach((tab, n) => tab.onclick = () => { tabs.forEach(each => each.className = each == tab ? "cur" : ""); p = n * 3 + 1; last = p + 2; show() });
        $("n").onclick = () => { p < last && p++; show(); return false }; tabs[0].onclick()""",
    )),
    Site("cards with a details button", scripted(
        '<div id="l"></div><a href="#" id="n">下一页</a>',
        NEXT + """rows = items => items.map(a => `<div class="card"><h3>${a.title}</h3><button onclick="go(${a.id})">查看详情</button>
          <button onclick="location = '/harm/star?id=${a.id}'">收藏</button></div>`).join("");
        function go(id) { setTimeout(() => location.assign("/art/" + id + ".html"), 50) }""",
    )),
    Site("a pager that goes to addresses", scripted(
        '<ul>ITEMS</ul><a href="javascript:go(2)">下一页</a>', 'function go(p) { location.href = "/list_" + p + ".html" }',
        lambda site, request: request.path.startswith("/list_") and page(
            f"<ul>{links(site, n := int(request.path[6:-5]))}</ul>" + f'<a href="javascript:go({n + 1})">下一页</a>' * (n < site.pages) + '<script src="/a.js"></script>'
        ),
    ), 90),
    Site("routes without a slash", scripted(
        '<div id="view"></div>',
        """(onhashchange = async () => { const q = new URLSearchParams(location.hash.slice(1));
          if (q.get("id")) { const s = await (await fetch("/api/story/" + q.get("id"))).json(); document.title = s.title; return $("view").innerHTML = s.html }
          $("view").innerHTML = (await get(1)).items.map(a => `<p><a href="#id=${a.id}">${a.title}</a></p>`).join("") })()""",
    ), 10),
    Site("a list from a worker", scripted(
        '<ul id="l"></ul>', 'new Worker("/w.js").onmessage = e => $("l").innerHTML = rows(e.data.items)',
        lambda site, request: request.path == "/w.js" and (JS, GET + "get(1).then(r => postMessage(r))"),
    ), 10),
    Site("a body that comes late", kind(late_body), 10),
    Site("a body in two pages", kind(paged_body), 10),
    Site("a page in GBK", kind(in_gbk), 20),
    Site("decoys beside a pager", scripted('<div><ul id="l"></ul><a href="#" id="n">下一页</a></div>' + DECOYS, NEXT)),
    Site("decoys beside a plain list", scripted('<ul>ITEMS</ul><div id="extra"></div>' + DECOYS, ""), 10),
]  # fmt: skip

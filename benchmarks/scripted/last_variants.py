"""A third set of variants, for `serve.py --sites`."""
# ruff: noqa: E501 - the pages' own markup and scripts are not wrapped

import json

from serve import Site
from sites import HTML, JS, JSON, kind, links, page, plain
from variants import MENU, NEXT, scripted

FOOT = '<div class="bottom"><p>版权所有：某市人民政府办公室 主办单位：某市人民政府 承办单位：某市大数据发展管理局</p><p>地址：某市某区某路一百二十八号市民服务中心 邮编：610000 联系电话：028-12345678</p></div>'


def posted_markup(site, request):
    if request.path == "/list.jsp" and request.method == "POST":
        return HTML, links(site, request.query["pageIndex"])


def as_script(site, request):
    if request.path == "/svc/data.ashx":
        return JS, "var d=" + str([[a.id, a.title] for a in site.listed(request.query["idx"])]) + ";"


def behind_spinner(site, request):
    if request.path.startswith("/art/") and (a := site.named(request.path)):
        return page(
            MENU
            + '<div id="__next"><div class="spinner"></div></div>'
            + FOOT
            + f'<script id="D" type="application/json">{json.dumps([a.title, a.html])}</script><script src="/n.js"></script>'
        )
    if request.path == "/n.js":
        return JS, 'const [t,h]=JSON.parse($("D").textContent);document.title=t;$("__next").innerHTML=h'
    return plain(site, request)


def by_skip(site, request):
    if request.path == "/v2/items":
        return JSON, json.dumps(
            {
                "data": {
                    "list": [
                        {"aid": str(a.id), "t": "<em>" + a.title + "</em>"}
                        for a in site.listed(int(request.query["skip"]) // 10 + 1)
                    ]
                }
            }
        )


SITES=[
 Site("input and go only", scripted('<ul id="l">ITEMS</ul><div class="page">共6页 跳转到<input id="i" size=2 value=1>页 <a href="javascript:;" id="g">GO</a> <a href="javascript:;" id="n">&gt;&gt;</a></div>'+FOOT,'let p=1;$("n").onclick=async()=>{if(p<6)$("l").innerHTML=await(await fetch("/list.jsp",{method:"POST",body:new URLSearchParams({pageIndex:++p})})).text()}',posted_markup)),
 Site("eval data", scripted('<dl id="l"></dl><span class="btn" id="n">后页&gt;</span>'+FOOT,'let p=0;($("n").onclick=async()=>{if(p>5)return;eval(await(await fetch("/svc/data.ashx?idx="+ ++p)).text());$("l").innerHTML=rows(d.map(x=>({id:x[0],title:x[1]})))})()',as_script)),
 Site("spinner article", kind(behind_spinner),10),
 Site("traditional", scripted('<div class="news_list"></div><button id="n">載入更多</button>','let p=0;($("n").onclick=async()=>document.querySelector(".news_list").insertAdjacentHTML("beforeend",rows((await get(++p)).items)))()')),
 Site("german", scripted('<ul id="l"></ul><nav aria-label="Seiten"><button id="n" class="pager__item--next">Weiter</button></nav>',NEXT)),
 Site("skip and markup titles", scripted('<div id="l"></div><button id="n">See more</button>','let s=-10;($("n").onclick=async()=>{const r=await(await fetch("/v2/items?take=10&skip="+(s+=10))).json();$("l").insertAdjacentHTML("beforeend",rows(r.data.list.map(x=>({id:x.aid,title:x.t}))))})()',by_skip)),
 Site("mousedown pager", scripted('<ul id="l">ITEMS</ul><ul class="pagination"><li class="active"><span>1</span></li><li><span data-p=2>2</span></li><li><span data-p=3>3</span></li></ul>','document.querySelectorAll("[data-p]").forEach(e=>e.onmousedown=async()=>{$("l").innerHTML=rows((await get(e.dataset.p)).items);document.querySelector(".active").className="";e.parentNode.className="active"})'),30),
 Site("intro and list", scripted("<div class=intro>"+"<p>本专题汇集了全市防汛抗旱工作的最新动态和相关政策文件，欢迎社会各界人士关注并提出宝贵意见和建议，我们将及时更新。</p>"*6+'</div><ul id="newsList"></ul><a href="#" id="n">下一页</a>',NEXT.replace('$("l")','$("newsList")'))),
 Site("blog excerpts", scripted("".join(f'<article><h2><a href="/about/{n}.html">An older story number {n}</a></h2><p>The council met on Tuesday to discuss the new bridge, and heard from many residents who were opposed to it.</p></article>' for n in range(6))+'<div id="l"></div><button id="n">Load more posts</button>','let p=0;$("n").onclick=async()=>$("l").insertAdjacentHTML("beforeend",rows((await get(++p)).items))')),
 Site("decoy load and cart", scripted('<ul id="l"></ul><a href="#" id="n">下一页</a><div class="qty"><button onclick="h(\'minus\')">&lt;</button><span>1</span><button onclick="h(\'plus\')">&gt;</button></div><button onclick="h(\'apply\')">Get more credits</button><ul class="mood"><li class="on" onclick="h(\'mood1\')">高兴</li><li onclick="h(\'mood2\')">难过</li></ul>',NEXT+'function h(w){fetch("/harm/"+w+"?id=7")}')),
]  # fmt: skip

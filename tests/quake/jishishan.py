"""A made-up news site on an earthquake that struck three hours ago. All its stories are model-written."""

import time
from datetime import datetime, timedelta, timezone

from tests.support.web import Site, html

STRUCK = datetime.fromtimestamp(int(time.time()) - 3 * 3600, timezone(timedelta(hours=8)))
DAY = f"{STRUCK.month}月{STRUCK.day}日"
EVENT = {"time": STRUCK.isoformat(), "place": "甘肃省积石山县", "magnitude": 6.2}
TENTS = "救援队伍已抵达积石山地震灾区，2000顶帐篷和5000床棉被已运到安置点。"
STORIES = {  # minutes after the quake, outlet, title, text
    "official": (
        40,
        "陇原日报",
        "积石山6.2级地震已致23人死亡",
        f"{DAY}，甘肃省积石山县发生6.2级地震，震源深度10千米。据甘肃省应急管理厅通报，地震已造成23人死亡、96人受伤。"
        f"\n{TENTS}\n震中附近的大河家镇出现砂涌，部分农田被泥浆覆盖，专家正在现场查看砂涌的范围。",
    ),
    "rumour": (
        70,
        "河州晚报",
        "警方：“积石山地震死亡300人”系谣言",
        "网传积石山地震已造成300人死亡。当地警方表示，该消息不实，发布者已被依法处理。"
        "\n警方提醒，积石山地震的伤亡情况以官方通报为准，请市民不信谣、不传谣，发现可疑信息及时举报。",
    ),
    "mistaken": (
        100,
        "西北快讯",
        "积石山地震遇难人数升至32人",
        "据甘肃省应急管理厅通报，积石山6.2级地震已造成32人死亡。\n记者在县城看到，不少居民在广场上生火取暖，"
        "商店陆续恢复营业，通往震中的公路实行交通管制，社会车辆须绕行。",
    ),
    "wild": (
        110,
        "天下奇闻",
        "积石山地震伤者众多",
        "积石山6.2级地震已造成48000人受伤。\n这次地震发生在深夜，许多人正在熟睡，来不及跑出屋外，"
        "当地气温很低，亲友们都在焦急地等待消息，希望大家平安无事。",
    ),
}


def page(minutes, outlet, title, text):
    paragraphs = "".join(f"<p>{line}</p>" for line in text.splitlines())
    byline = f"<div>{STRUCK + timedelta(minutes=minutes):%Y-%m-%d %H:%M} 来源：{outlet}</div>"
    return html(f"<h1>{title}</h1>{byline}<article>{paragraphs}</article>", title)


def publish(site, *names):
    """Add these stories to the site and its front page."""
    site.routes |= {f"/{name}.html": page(*STORIES[name]) for name in names}
    shown = [name for name in STORIES if f"/{name}.html" in site.routes]
    site.routes["/"] = html("".join(f'<li><a href="/{name}.html">{STORIES[name][2]}</a>' for name in shown))
    return site


def news_site(*names):
    return publish(Site({}), *names)

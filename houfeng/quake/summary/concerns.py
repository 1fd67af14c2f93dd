"""What the coverage is most concerned with, going by its latest headlines."""

from collections.abc import Callable, Iterator
from typing import Any

from houfeng.quake.summary.present import Present
from houfeng.quake.summary.quotes import quote
from houfeng.quake.summary.sentences import Reader
from houfeng.quake.summary.standalone import is_feature, is_report
from houfeng.quake.themes.dictionary import Theme
from houfeng.text.words import fold

HEADLINES = 500  # the latest, that are counted
_LISTED, _TRIED = 5, 20
_CONCERNS = {  # the words of the shipped dictionary
    ("搜救与被困人员", "Search and rescue"): "搜救 被困 获救 失踪 救援",
    ("安置与生活保障", "Shelter and daily needs"): "安置 转移 帐篷 板房 取暖 低温 食品 饮用水 物资 急需",
    ("余震与次生灾害", "Aftershocks and secondary hazards"): "余震 山体滑坡 泥石流 堰塞湖 海啸 次生灾害",
    ("房屋安全", "Buildings"): "倒塌 危房 开裂 房屋",
    ("交通", "Transport"): "道路 交通中断 桥梁 铁路 机场",
    ("水电与通信", "Power, water and communications"): "停电 电力 通信 通信中断 停水 停气",
    ("医疗与防疫", "Health"): "医疗救治 医院 药品 献血 防疫 疫情 心理援助",
    ("学校", "Schools"): "学校 停课 复课",
    ("捐赠与援助", "Donations and aid"): "捐赠 红十字 国际援助 救灾资金",
    ("地震预警", "Early warning"): "预警",
    ("水库与核设施", "Dams and nuclear plants"): "水库 核电站",
    ("旅游与文物", "Tourism and heritage"): "游客 文物",
    ("恢复重建", "Recovery"): "重建 复工 保险 经济损失",
    ("谣言", "Rumours"): "谣言",
}


class Concerns:
    """`themes` turns words of the shipped dictionary into themes, which the index must count."""

    def __init__(self, reader: Reader, themes: Callable[[str], list[Theme]], language: str) -> None:
        numbers = {theme: number for number, theme in enumerate(reader.index.dictionary.themes)}
        self._reader = reader
        self._numbers = {
            titles[language == "en"]: {numbers[theme] for theme in themes(words)} for titles, words in _CONCERNS.items()
        }

    @staticmethod
    def words() -> str:
        return " ".join(_CONCERNS.values())

    def write(self, present: Present) -> list[dict[str, Any]]:
        """Those in two headlines or more, commonest first, each with its newest headline that agrees with the toll."""
        index = self._reader.index
        slots: dict[str, list[int]] = {label: [] for label in self._numbers}
        for slot in index.newest()[:HEADLINES]:
            touched = index.dictionary.count(index.page(slot)["title"]).keys()
            for label, numbers in self._numbers.items():
                if touched & numbers:
                    slots[label].append(slot)
        found: list[dict[str, Any]] = []
        for label in sorted(slots, key=lambda each: -len(slots[each])):
            if len(found) == _LISTED or len(slots[label]) < 2:
                break
            used = {each["page"]["id"] for each in found}
            if page := next((each for each in self._headlines(slots[label], present) if each["id"] not in used), None):
                found.append({"label": label, "stories": len(slots[label]), "page": page})
        return found

    def _headlines(self, slots: list[int], present: Present) -> Iterator[dict[str, Any]]:
        for slot in slots[:_TRIED]:
            title = self._reader.passages(slot)[0]
            folded = fold(title.text)
            sound = title.about and title.stance != "hearsay" and present.gives_no_other_toll(title.figures)
            sound = sound and is_report(folded) and not is_feature(folded)
            if sound and title.text not in self._reader.struck:
                yield quote(" ".join(title.text.split()), self._reader.index.page(slot))

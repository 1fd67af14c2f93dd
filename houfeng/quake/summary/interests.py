"""Interest vectors: for each section of the summary, the themes that it is about."""

from collections.abc import Callable, Iterator

from houfeng.order.model import Briefing
from houfeng.quake.themes.dictionary import Dictionary, Theme, load_dictionary
from houfeng.text.keywords import CHINESE

Vector = dict[Theme, float]

_DEFAULTS = {  # the words of the shipped dictionary, by weight
    ("人员伤亡", "Casualties"): {4: "死亡 失踪", 3: "伤亡", 2: "受伤", 1: "被困 受灾"},
    ("房屋与设施破坏", "Damage"): {
        3: "倒塌 损毁",
        2: "开裂 危房 经济损失 交通中断 停电 通信中断 停水 房屋",
        1: "烈度 桥梁 电力 通信 水库",
    },
    ("救援与安置", "Rescue and shelter"): {
        3: "搜救 获救 转移",
        2: "救援 医疗救治 安置 抢通 应急响应",
        1: "部队 消防 直升机 帐篷 防疫",
    },
    ("余震与次生灾害", "Aftershocks and secondary hazards"): {
        3: "余震 山体滑坡 泥石流 堰塞湖 海啸 次生灾害",
        2: "塌方 雪崩 降雨 洪水 低温",
        1: "火灾 泄漏 疫情",
    },
    ("灾区需求", "Needs and supplies"): {5: "急需", 2: "帐篷 棉被 食品 饮用水 药品", 1: "物资 取暖 发电机 献血 板房"},
    ("捐赠与援助", "Donations and aid"): {4: "捐赠", 3: "国际援助 救灾资金", 2: "红十字", 1: "保险"},
}


def interests(settings: Briefing, dictionary: Dictionary) -> dict[str, Vector]:
    """By section title. A word stands for its synonyms too; the defaults keep theirs whatever the dictionary."""
    if settings.interests:
        return {
            title: {theme: weight for word, weight in words.items() for theme in _themes(word, dictionary)}
            for title, words in settings.interests.items()
        }
    themes = shipped_themes(settings, dictionary)
    return {
        titles[settings.language == "en"]: {
            theme: weight for weight, words in groups.items() for theme in themes(words)
        }
        for titles, groups in _DEFAULTS.items()
    }


def shipped_themes(settings: Briefing, dictionary: Dictionary) -> Callable[[str], list[Theme]]:
    """What turns main words of the shipped dictionary, with spaces between them, into themes: the user's, if listed."""
    shipped = load_dictionary() if settings.dictionary else dictionary
    return lambda words: [dictionary.listed(word) or shipped.theme_of(word) for word in words.split()]


def _themes(phrase: str, dictionary: Dictionary) -> Iterator[Theme]:
    """北川 建筑物倒塌 is two words, and the second, which few reports spell so, stands for 建筑物 and 倒塌 as well."""
    for word in phrase.split() if CHINESE.search(phrase) else filter(None, [phrase.strip()]):
        yield dictionary.theme_of(word)
        if not dictionary.listed(word):
            yield from (dictionary.themes[number] for number in dictionary.count(word))

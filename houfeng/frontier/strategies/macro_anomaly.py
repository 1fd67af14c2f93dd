"""The `macro-anomaly` strategy."""

from typing import Any, Literal

from houfeng import plugins
from houfeng.frontier.strategies.adaptive import Adaptive, is_signpost
from houfeng.frontier.strategies.best_first import Patient
from houfeng.frontier.strategies.scent import Scent
from houfeng.link import Link
from houfeng.order import model
from houfeng.page import Page
from houfeng.processors.analysis.topic import listed
from houfeng.topics.anomaly import blocks, claims

FADING = 0.7  # what is left of the scent after a page that led to nothing


class MacroAnomaly(Adaptive):
    """Headlines on the topic first; then sections and lists, the nearer to a finding the sooner; then the rest."""

    judge: model.Use | None = "macro-anomaly"

    class Settings(Patient.Settings):
        ranking: Literal["graded", "adaptive"] = "graded"  # `adaptive` learns, at more cost for each page

    def __init__(self, order: model.CrawlOrder, settings: Any = None) -> None:
        super().__init__(order, settings)
        self.judge = {"use": "macro-anomaly", **listed(order, "macro-anomaly")}
        judge = plugins.create("processors", self.judge, order)
        self._lexicon, self._as_in_paper = judge.lexicon, judge.settings.method == "paper"
        self.repeats = self._learns = self.settings.ranking == "adaptive"
        self._scent = Scent(FADING)

    def promise(self, text: str) -> float:
        score = claims.link_score(self._lexicon, text)
        return score if score >= 0.5 else score / 2

    def finished(self, page: Page) -> None:
        if self._learns:
            return super().finished(page)
        return self._scent.arrive(page)

    def schedule(self, link: Link) -> float | None:
        if self._learns:
            return super().schedule(link)
        anchor = link.anchor
        if self._as_in_paper:
            return blocks.link_score(self._lexicon, anchor, link.relevance)
        promise = self.promise(anchor)
        scent = self._scent.pass_on(link, promise >= 0.5)
        leads_on = is_signpost(anchor) or (link.hops.endswith("M") and not anchor)
        return max(promise + 0.05 * link.relevance, 0.12 + 0.25 * scent if leads_on else 0.0)

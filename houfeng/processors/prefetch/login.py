"""The `login` step."""

from functools import cached_property
from typing import TYPE_CHECKING

from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.resources import Resources

if TYPE_CHECKING:
    from houfeng.processors.prefetch.login_flow import LoginFlow


class LogIn(Processor):
    """Logs in by a form before a host's first page, and again when the session ends. Answers challenges."""

    essential = True
    crawl: Resources

    @property
    def enabled(self) -> bool:
        return bool(self.order.logins)

    @cached_property
    def _flow(self) -> "LoginFlow":
        from houfeng.processors.prefetch.login_flow import LoginFlow  # most crawls need not load it

        return LoginFlow(self.crawl)

    def process(self, page: Page) -> None:
        self._flow.before_fetch(page)

    def fetched(self, page: Page) -> None:
        self._flow.after_fetch(page)

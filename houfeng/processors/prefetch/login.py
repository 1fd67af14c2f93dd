"""The `login` step."""

import logging
import re

from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.extract.html import hidden_fields
from houfeng.processors.extract.steps import location
from houfeng.processors.resources import Resources
from houfeng.scope.urls import normalize, resolve, target_of

log = logging.getLogger("houfeng")

_LOGOUT = re.compile(r"(?:log|sign)[_-]?(?:out|off)", re.I)


class LogIn(Processor):
    """Logs in by a form before a host's first page, and again when the session ends. Answers challenges."""

    essential = True
    crawl: Resources

    @property
    def enabled(self) -> bool:
        return bool(self.order.logins)

    def start(self) -> None:
        self._logins = self.crawl.session.logins
        self._forms: dict[str, bytes | None] = {}  # host -> the form to post next; None once it is logged in

    def process(self, page: Page) -> None:
        if not ((login := self._logins.of(page.host)) and login.form):
            return
        if page.link.hops and _LOGOUT.search(target_of(page.url)):
            page.skip("it would log the crawl out")
        elif (form := self._forms.get(login.host, b"")) is not None:
            needed = page.require(normalize(login.form) or "")
            needed.scratch[self] = login
            if form:
                request = needed.request
                request.method, request.body, request.secret = "POST", form, True
                request.headers["Content-Type"] = "application/x-www-form-urlencoded"

    def fetched(self, page: Page) -> None:
        if login := page.scratch.get(self):
            if not page.request.body:
                self._forms[login.host] = self._logins.form_body(login, hidden_fields(page))
                return
            self._forms[login.host] = None
            if page.status >= 400:
                log.warning("the login of %s at %s was answered with %d", login.user, page.url, page.status)
        elif page.status == 401:
            if self._logins.challenged(page.url, page.host, page.headers.get("www-authenticate", "")):
                page.again = not page.request.sent_login or not page.link.attempts
        elif not page.prerequisite and self._is_logged_out(page):
            page.again = not page.link.attempts

    def _is_logged_out(self, page: Page) -> bool:
        """Whether the page sent us to the login form; if so, the next fetch logs in again."""
        login = self._logins.of(page.host)
        if not (login and login.form and "location" in page.headers):
            return False
        form = (normalize(login.form) or "").partition("?")[0]
        if (resolve(page.url, location(page)) or "").partition("?")[0] != form:
            return False
        self._forms.pop(login.host, None)
        return True

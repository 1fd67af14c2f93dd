"""One stage of the chain: its steps in order, and what follows when one of them fails."""

from collections.abc import Awaitable, Callable, Generator, Iterable
from typing import Any

from houfeng.cache import Bounded
from houfeng.page import Page
from houfeng.processors.base import Processor, Work
from houfeng.processors.contract import Loan

Steps = Generator[tuple[Processor | None, Work], None, None]  # slow work with its step; an error in it is thrown in
OnError = Callable[[Processor, Any, Exception, int], None]  # told also how many times in a row


def is_built_in(step: Processor) -> bool:
    return type(step).__module__.startswith("houfeng.")


def overrides(step: Processor, hook: str) -> bool:
    return getattr(type(step), hook) is not getattr(Processor, hook)


def reraise(step: Processor, page: Any, error: Exception, streak: int) -> None:
    raise error


class Stage:
    """`streaks` counts, for each step and hook, the calls that have failed in a row."""

    def __init__(self, name: str, steps: Iterable[Processor], on_error: OnError = reraise) -> None:
        self.name = name
        self.all = list(steps)
        self.streaks: dict[tuple[Processor, str], int] = {}
        self._on_error = on_error
        for step in self.all:
            step.stage = name

    def arrange(self) -> None:
        """Call it once the steps have started, and when the order has changed."""
        self.processors = [step for step in self.all if step.enabled]
        self._plans: Bounded[str, list[tuple[Processor, bool, bool]]] = Bounded(200)  # by MIME type
        self._early = self.name in ("prefetch", "fetch")

    def steps(self, page: Any, finishing: list[Processor]) -> Steps:
        """Run the quick work and yield the slow. The steps whose `finished` is due are added to `finishing`."""
        if (plan := self._plans.get(page.mime)) is None:
            steps = (step for step in self.processors if step.takes(page.mime))
            plan = self._plans.put(page.mime, [(step, not is_built_in(step), self._finishes(step)) for step in steps])
        for step, foreign, finishes in plan:
            loan = Loan(page) if foreign and isinstance(page, Page) else None
            failure, ran = None, False
            try:
                if ran := (not step.findings_only or self._wants(step, page)) and step.accepts(page):
                    if finishes:
                        finishing.append(step)
                    if work := step.process(page):
                        if foreign and not (callable(work) or isinstance(work, Awaitable)):
                            raise TypeError(f"process must return None or a function, not {work!r:.80}")
                        page.lighten()
                        yield step, work
            except Exception as error:
                failure = error
            if loan or failure or (ran and self.streaks):
                self._settle(step, "process", page, loan, failure, ran)
            if self._early and (page.response or page.status or page.needs):
                return

    def call(self, step: Processor, hook: str, page: Any) -> None:
        if step.essential and is_built_in(step):
            return getattr(step, hook)(page)
        loan = Loan(page) if not is_built_in(step) and isinstance(page, Page) else None
        failure = None
        try:
            if isinstance(result := getattr(step, hook)(page), Generator | Awaitable):
                getattr(result, "close", tuple)()
                raise TypeError(f"{hook} runs as the page is committed, so it cannot be async")
        except Exception as error:
            failure = error
        return self._settle(step, hook, page, loan, failure, True)

    def _settle(
        self, step: Processor, hook: str, page: Any, loan: Loan | None, failure: Exception | None, ran: bool
    ) -> None:
        if loan and (wrong := loan.take_back()):
            failure = failure or TypeError(wrong)
        if failure and step.essential:
            raise failure
        if failure:
            streak = self.streaks[step, hook] = self.streaks.get((step, hook), 0) + 1
            self._on_error(step, page, failure, streak)
        elif ran:
            self.streaks.pop((step, hook), None)

    def _wants(self, step: Processor, page: Any) -> bool:
        return True

    def _finishes(self, step: Processor) -> bool:
        return overrides(step, "finished")

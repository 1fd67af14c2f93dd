"""A job's WARC files, standing in for the web."""

from houfeng.archive.captures import captures
from houfeng.archive.locator import Locator
from houfeng.errors import HoufengError
from houfeng.inputs.warc import read_response
from houfeng.job.folder import JobFolder
from houfeng.messages import Response
from houfeng.processors.write.records import OF_THE_WIRE
from houfeng.scope.canonical import canonical


class Recording:
    """Of a URL that was fetched several times, it plays the first success."""

    def __init__(self, folder: JobFolder) -> None:
        self._locator = Locator(folder)
        self._places: dict[str, tuple[bool, str, int]] = {}  # URL -> whether it succeeded, its place and status
        self._twins: dict[str, str] = {}  # for URLs that were fetched with www. or a session id
        for capture in captures(folder):
            if capture.place and capture.method == "GET" and not self._places.get(capture.url, (False,))[0]:
                self._places[capture.url] = 200 <= capture.status < 300, capture.place, capture.status
                if (key := canonical(capture.url)) != capture.url:
                    self._twins[key] = capture.url
        if not self._places:
            raise HoufengError(f"{folder.path} has nothing to replay: crawl it to its end first, with `warc` enabled")

    def __contains__(self, url: str) -> bool:
        return self._place(url) is not None

    def _place(self, url: str) -> tuple[bool, str, int] | None:
        return self._places.get(url) or self._places.get(self._twins.get(key := canonical(url), key))

    def response(self, url: str) -> Response:
        """What the server answered; 404 if it was never asked."""
        if not (place := self._place(url)):
            return Response(404)
        stored = read_response(*self._locator.find(place[1]))
        headers = {name: value for name, value in stored.headers.items() if name not in OF_THE_WIRE}
        return Response(place[2], headers, stored.body)

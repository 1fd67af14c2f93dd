"""An earlier job's capture, standing in for the body that a 304 leaves out."""

from typing import TYPE_CHECKING

from houfeng.http.session import Transcript
from houfeng.messages import Response

if TYPE_CHECKING:
    from houfeng.archive.stored import Stored


class Held:
    """The earlier capture of a page that is being asked for conditionally. It lies in `page.scratch[Held]`."""

    def __init__(self, place: str, stored: "Stored", headers: dict[str, str]) -> None:
        self.place, self.stored, self._headers = place, stored, headers

    def confirmed_by(self, answer: Response) -> Response:
        """The reply that a 304 stands for. Later steps read it like any other; only the archive and the log differ."""
        reply, wire = self.stored.reply, answer.wire
        assert wire
        reply.headers = self._headers
        fresh = {
            name: value for name, value in answer.headers.items() if not name.startswith(("content-", "transfer-"))
        }
        response = Response(reply.status, self._headers | fresh)
        transcript = response.wire = Transcript(wire.request, reply, wire.address)
        transcript.head, transcript.preamble, transcript.redacted = wire.head, wire.preamble, wire.redacted
        response.duration, response.owed, response.revisit = answer.duration, answer.owed, "server-not-modified"
        return response

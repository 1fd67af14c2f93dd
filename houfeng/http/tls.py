"""TLS over any byte stream, on the standard library's engine, so that it also nests inside an HTTPS proxy."""

import ssl
import warnings
from collections.abc import Callable
from functools import cache

import certifi

NO_ISSUER = (2, 20, 21)  # OpenSSL's codes for a chain that ends too early


@cache
def context(mode: str, ca_file: str | None) -> ssl.SSLContext:
    made = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if "untrusted" in mode:
        made.check_hostname, made.verify_mode = False, ssl.CERT_NONE
    else:
        made.load_verify_locations(certifi.where())
        made.set_default_verify_paths()
        if ca_file:
            made.load_verify_locations(ca_file)
    if "legacy" in mode:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            made.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
        made.set_ciphers("ALL:!aNULL:@SECLEVEL=0")
        made.options |= 0x4  # OP_LEGACY_SERVER_CONNECT, which Python 3.11 has no name for
    return made


def advice(error: ssl.SSLError, hostname: str) -> str:
    """The failure, and the setting that would let it pass."""
    if isinstance(error, ssl.SSLCertVerificationError):
        cause, mode = f"certificate not trusted ({error.verify_message})", "untrusted"
    else:
        cause, mode = f"TLS failed ({error.reason or error})", "legacy"
    return f"{cause}; to accept that, add to the order: overrides: [{{host: {hostname}, fetch: {{tls: {mode}}}}}]"


class Tls:
    """One session. `send` holds its data back until the handshake is done."""

    def __init__(self, settings: ssl.SSLContext, hostname: str, send_down: Callable[[bytes], None]) -> None:
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._engine = settings.wrap_bio(self._incoming, self._outgoing, server_hostname=hostname.rstrip("."))
        self._send_down = send_down
        self._held = b""
        self.established = self.closed = False
        self.receive(b"")

    def send(self, data: bytes) -> None:
        if self.established:
            self._engine.write(data)
            self._send_down(self._outgoing.read())
        else:
            self._held += data

    def certificates(self) -> list[bytes]:
        """What the server showed, even if the handshake failed. Before Python 3.13, only the inner object tells."""
        shown = self._engine._sslobj.get_unverified_chain()  # type: ignore[attr-defined]
        return [each.public_bytes().encode() for each in shown or ()]

    def receive(self, data: bytes) -> bytes:
        self._incoming.write(data)
        pieces = []
        try:
            if not self.established:
                self._engine.do_handshake()
                self.established = True
                if self._held:
                    self._engine.write(self._held)
            while self._incoming.pending and not self.closed:
                pieces.append(self._engine.read(16_384))  # the most that a record holds
                self.closed = not pieces[-1]
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLZeroReturnError:
            self.closed = True
        if self._outgoing.pending:
            self._send_down(self._outgoing.read())
        return b"".join(pieces)

"""Answering a Digest challenge (RFC 7616)."""

import hashlib
import os
import re

_HASHES = {"sha-512-256": "sha512_256", "sha-256": "sha256", "md5": "md5"}  # the strongest first
_ITEM = re.compile(r'([\w.*+-]++)(?:\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"|([^\s,]*+)))?')


def challenges(header: str) -> list[tuple[str, dict[str, str]]]:
    """The scheme, in lower case, and the parameters of each challenge in WWW-Authenticate."""
    found: list[tuple[str, dict[str, str]]] = []
    for item in _ITEM.finditer(header[:20_000]):
        if "=" not in item[0]:
            found.append((item[1].lower(), {}))
        elif found:
            found[-1][1][item[1].lower()] = item[3] or re.sub(r"\\(.)", r"\1", item[2] or "")
    return found


class Digest:
    """The answers to one challenge. Text is in Latin-1, which stands for the bytes of a header."""

    def __init__(self, given: dict[str, str], user: str, password: str) -> None:
        self._given = given
        self._algorithm = given.get("algorithm", "MD5")
        self._hash_name = _HASHES[self._algorithm.lower().removesuffix("-sess")]
        self._user, self._password = (text.encode().decode("latin-1") for text in (user, password))
        self._count = 0

    @classmethod
    def strongest(cls, offers: list[dict[str, str]], user: str, password: str) -> "Digest | None":
        for name in _HASHES:
            for given in offers:
                readable = "nonce" in given and not re.search("[\r\n\0]", "".join(given.values()))
                if readable and given.get("algorithm", "md5").lower().removesuffix("-sess") == name:
                    return cls(given, user, password)
        return None

    def answer(self, method: str, target: str, body: bytes = b"") -> str:
        """The value of Authorization."""
        given, cnonce = self._given, os.urandom(12).hex()
        realm, nonce = given.get("realm", ""), given["nonce"]
        offered = given.get("qop", "").lower().replace(",", " ").split()
        qop = next((each for each in ("auth", "auth-int") if each in offered), "")
        self._count += 1
        count = f"{self._count:08x}"
        who = self._hash(self._user, realm, self._password)
        if self._algorithm.lower().endswith("-sess"):
            who = self._hash(who, nonce, cnonce)
        what = self._hash(method, target, *[self._hash(body.decode("latin-1"))] * (qop == "auth-int"))
        response = self._hash(who, nonce, *[count, cnonce, qop] * bool(qop), what)
        quoted = {"realm": realm, "nonce": nonce, "uri": target, "response": response}
        quoted |= {"cnonce": cnonce} if qop else {}
        quoted |= {"opaque": given["opaque"]} if "opaque" in given else {}
        plain = f"algorithm={self._algorithm}" + f", qop={qop}, nc={count}" * bool(qop)
        return f"Digest {self._name(realm)}, {', '.join(_quoted(*item) for item in quoted.items())}, {plain}"

    def _name(self, realm: str) -> str:
        if self._given.get("userhash", "").lower() == "true":
            return f"{_quoted('username', self._hash(self._user, realm))}, userhash=true"
        return _quoted("username", self._user)

    def _hash(self, *parts: str) -> str:
        return hashlib.new(self._hash_name, ":".join(parts).encode("latin-1")).hexdigest()


def _quoted(name: str, value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{name}="{escaped}"'

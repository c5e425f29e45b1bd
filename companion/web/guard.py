"""Who gets in: this machine, and devices that have the key. Other web sites never do."""

import hmac
import ipaddress
import secrets
import socket
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, abort, redirect, request
from werkzeug.wrappers import Response

from companion.engine.errors import Refusal

KEY_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike, since it may be typed
KEY_LENGTH = 12
KEY_COOKIE = "railbird_key"
KEY_HEADER = "X-Railbird-Key"
COOKIE_SECONDS = 365 * 24 * 3600

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
        "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def household_key(home: Path) -> str:
    """The same key every time, so that a tablet that has joined stays joined."""
    path = home / "key.txt"
    try:
        key = path.read_text("ascii", "ignore").strip().lower() if path.exists() else ""
        if len(key) < KEY_LENGTH:
            key = "".join(secrets.choice(KEY_LETTERS) for _ in range(KEY_LENGTH))
            path.touch(mode=0o600)
            path.write_text(key + "\n", "ascii")
    except OSError as error:
        raise Refusal(f"The key cannot be kept in {path}: {error.strerror}.") from None
    return key


def _address(text: str | None) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text or "")
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _host_name() -> str:
    try:
        return urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
    except ValueError:
        return ""


def _from_another_site() -> bool:
    origin = request.headers.get("Origin")
    if origin is not None and origin.lower() != f"{request.scheme}://{request.host}".lower():
        return True
    # Following a link here is harmless: the other site cannot see what comes back.
    link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not link


def guard(app: Flask, key: str, names: Iterable[str] = ()) -> None:
    """Protect every route of `app`. `names` are further host names that it may be reached by."""
    machine = socket.gethostname().lower().removesuffix(".local")
    own_names = {"localhost", machine, f"{machine}.local", *(name.lower() for name in names)}

    def is_key(given: str | None) -> bool:
        typed = "".join((given or "").split()).lower()
        return hmac.compare_digest(typed.encode(errors="replace"), key.encode())

    @app.before_request
    def admit() -> Response | None:
        # Another site can point its own name at this machine, but it cannot be a bare address.
        if _host_name() not in own_names and not _address(_host_name()):
            abort(403, "Railbird does not answer to that name: use the address in the QR code.")
        if _from_another_site():
            abort(403, "Other web sites cannot use Railbird.")
        if request.method == "GET" and is_key(request.args.get("key")):
            rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "key"])
            response = redirect(f"/{quote(request.path.lstrip('/'))}?{rest}".rstrip("?"))
            response.set_cookie(KEY_COOKIE, key, COOKIE_SECONDS, httponly=True, samesite="Lax")
            return response
        caller = _address(request.remote_addr)
        offered = (request.cookies.get(KEY_COOKIE), request.headers.get(KEY_HEADER))
        if not (caller and caller.is_loopback) and not any(map(is_key, offered)):
            abort(401, "This device needs the key: scan the QR code that Railbird shows.")
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

"""Listening for screens, and finding the addresses at which they can reach this machine."""

import ipaddress
import socket

import psutil
from cheroot import wsgi
from flask import Flask

from companion.engine.errors import Refusal
from companion.web.api import MOST_SCREENS

EVERY_INTERFACE = "0.0.0.0"
USUAL_PORT = 8420  # not Flask's 5000, which a Mac keeps for AirPlay
PORTS_TO_TRY = 20
SPARE_THREADS = 12  # each screen's stream holds a thread; these serve everything else
STALLED_SECONDS = 20

_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "virtualbox",
    "utun",
    "tun",
    "bridge",
)


def reachable_at(host: str) -> list[str]:
    """Addresses for other devices, likeliest first. Interfaces are listed, never dialled out of."""
    if host not in (EVERY_INTERFACE, "::"):
        return [] if host in ("localhost", "::1") or host.startswith("127.") else [host]
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = []
    for name, addresses in psutil.net_if_addrs().items():
        for each in addresses:
            if name in up and each.family == socket.AF_INET:
                address = ipaddress.IPv4Address(each.address)
                if not (address.is_loopback or address.is_link_local):
                    virtual = name.lower().startswith(_VIRTUAL)
                    homely = each.address.startswith("192.168.")
                    found.append((virtual, not address.is_private, not homely, each.address))
    return [address for *_, address in sorted(found)]


def site_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def join_url(host: str, port: int, key: str) -> str:
    return f"{site_url(host, port)}?key={key}"


def listen(app: Flask, host: str, port: int | None) -> wsgi.Server:
    """A server that is ready to `serve`. With no `port`, on the usual one or the next free."""
    ports = range(USUAL_PORT, USUAL_PORT + PORTS_TO_TRY) if port is None else [port]
    for each in ports:
        server = wsgi.Server(
            (host, each),
            app,
            numthreads=MOST_SCREENS + SPARE_THREADS,
            request_queue_size=128,
            timeout=STALLED_SECONDS,
            shutdown_timeout=1,
        )
        server.max_request_header_size = 64_000
        try:
            server.prepare()
        except OSError:
            continue
        return server
    raise Refusal(
        f"Railbird cannot listen on {host}, port {ports[0]}: either another program has that "
        "port, or the address is not this machine's. Choose another with --port or --host."
    )

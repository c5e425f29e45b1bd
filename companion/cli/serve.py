"""`railbird serve`: the dashboard."""

import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click
import segno

from companion.cli.options import detector_options
from companion.keeper import Scorekeeper
from companion.sight import seeing
from companion.store.home import home
from companion.web.guard import household_key
from companion.web.server import (
    EVERY_INTERFACE,
    USUAL_PORT,
    join_url,
    listen,
    reachable_at,
    site_url,
)


@click.command()
@click.option(
    "--source",
    default="0",
    metavar="0|FILE|URL|none",
    help="A camera's number, a video or photo, a stream's address, or none. By default camera 0.",
)
@click.option(
    "--host",
    default=EVERY_INTERFACE,
    help="The address to listen on. By default all of them, so that a tablet can join.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The port to listen on. By default {USUAL_PORT}, or the next that is free.",
)
@detector_options
def serve(source: str, host: str, port: int | None, runner: str, model: Path | None) -> None:
    """Show the dashboard, and carry on with any unfinished game."""
    with seeing():
        from companion.camera import Camera
        from companion.web.app import create_app

    with ExitStack() as stack, suppress(KeyboardInterrupt):
        keeper = stack.enter_context(closing(Scorekeeper(home())))
        camera = stack.enter_context(closing(Camera(source, runner, model)))
        key, hosts = household_key(keeper.home), reachable_at(host)
        server = listen(create_app(keeper, key, hosts, camera), host, port)
        stack.callback(server.stop)
        stack.callback(keeper.feed.close)  # first, since each open stream holds a thread
        _announce(host, int(server.bind_addr[1]), hosts, key)
        if camera.trouble:
            click.echo(camera.trouble)
        server.serve()


def _announce(host: str, port: int, hosts: list[str], key: str) -> None:
    if hosts == [host]:
        here = join_url(host, port, key)
    else:
        here = site_url("localhost" if hosts or host == EVERY_INTERFACE else host, port)
    click.echo(f"Railbird is ready at {here}")
    if hosts:
        url = join_url(hosts[0], port, key)
        click.echo(f"On a tablet or phone on the same Wi-Fi, scan this or open {url}")
        blocks = (sys.stdout.encoding or "").lower().startswith("utf")
        segno.make(url).terminal(compact=blocks, border=2)
    else:
        click.echo("Only this machine can reach it.")
    click.echo("Press Ctrl+C to stop. Every play is saved as it happens.")

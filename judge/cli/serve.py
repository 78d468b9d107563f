"""judge serve."""

import contextlib
import threading
from pathlib import Path

import click

from judge.cli import options
from judge.i18n import _


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8642, or the next free one.")
@click.option("--no-browser", is_flag=True, help="Print the link, but do not open it.")
@options.device
def serve(port: int | None, no_browser: bool, device: str) -> None:
    """Learn in the browser, and see your kernel run.

    It uses the workspace around this folder, or offers to make one. Only this machine can connect.
    """
    import webbrowser

    from judge.web import server
    from judge.web.local import LocalSite

    with server.listen(port) as listener, contextlib.closing(LocalSite(Path.cwd(), device)) as site:
        link = f"http://{server.HOST}:{listener.getsockname()[1]}/?key="
        click.echo(_("Open {link}{key}", link=link, key=site.key))
        if site.desk:
            click.echo(
                _("Your work is saved in {root}. Press Ctrl+C to stop.", root=site.desk.root)
            )
            site.desk.warm_up()
        else:
            click.echo(
                _("There is no workspace here, so the page offers to make one. Ctrl+C stops.")
            )
        if not no_browser:
            once = f"{link}{site.ticket}"
            threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()
        server.serve(site, listener)

"""Serves the page to this machine alone, and reaches no other."""

import socket
import warnings
import webbrowser
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from ecosim.errors import UserError
from ecosim.extras import require

from .model import Live, live_model

HOST = "127.0.0.1"


def serve(scenario: Any, port: int = 8765, browser: bool = True) -> None:
    """Shows a scenario at http://127.0.0.1:PORT, until Ctrl-C. With port 0, any free one is taken."""
    for module in ("solara", "altair"):
        require(module, "view")
    import uvicorn

    kind = live_model(scenario)
    with _listen(port) as listener:
        kind()  # so that errors and compiling come here, not on a blank page
        config = uvicorn.Config(
            _application(kind),
            log_level="error",
            timeout_graceful_shutdown=2,
            ws_per_message_deflate=False,  # pictures are compressed already
        )
        address = f"http://{HOST}:{listener.getsockname()[1]}"
        print(f"The live view is at {address}. Press Ctrl-C to stop it.", flush=True)
        if browser:
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        kind.closed = True


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot use port {port}: {error}. Choose another, with --port.") from None


def _application(kind: type[Live]) -> Any:
    from solara.server import settings

    settings.telemetry.mixpanel_enable = False  # Solara would report its use to its makers
    settings.theme.show_banner, settings.theme.loader, settings.theme.title = False, "plain", "ecosim"
    settings.kernel.cull_timeout = "10m"  # for which a lost page's simulation is kept
    # Only a page in another's frame would need those.
    warnings.filterwarnings("ignore", "Cookies with samesite=none")
    from solara.server import app, starlette

    from . import page

    page.served = kind
    if not app.apps:
        app.apps["__default__"] = app.AppScript(page.__name__)
    return _only_local(starlette.app)


def _only_local(application: Any) -> Any:
    """Any site that is open in the browser can send requests to this machine. Those are refused."""
    from starlette.datastructures import Headers
    from starlette.responses import PlainTextResponse

    async def guarded(scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            own = f"http://{headers.get('host', '')}"
            if urlsplit(own).hostname not in (HOST, "localhost") or headers.get("origin", own) != own:
                refusal = PlainTextResponse("This page is only for its own machine.", 403)
                return await refusal(scope, receive, send)
        await application(scope, receive, send)

    return guarded

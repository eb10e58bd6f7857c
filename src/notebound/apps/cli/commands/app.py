"""Open notebound in your browser, with each quote marked on its page.

It prints its address, which holds a token, and serves only this machine. Ctrl-C stops it.
"""

import argparse
import sys

from notebound.apps.cli.arguments import (
    add_document_options,
    add_model_options,
    add_notebook_option,
    add_tool_options,
    session_options,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", metavar="N", type=int, default=0, help="default: any that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_notebook_option(parser)
    add_document_options(parser)
    add_model_options(parser)
    add_tool_options(parser)


def run(arguments: argparse.Namespace) -> int:
    import tempfile
    import threading
    import webbrowser
    from pathlib import Path

    from notebound.apps.servers.app.server import Server

    server = Server(session_options(arguments), arguments.port)
    print(server.address, flush=True)
    print("Whoever has that address can read your documents. Ctrl-C stops the app.", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="notebound-", ignore_cleanup_errors=True) as private:
        if not arguments.no_browser:  # Other accounts can read a browser's command line, but not this folder.
            page = Path(private, "notebound.html")
            page.write_text(f'<meta http-equiv="refresh" content="0; url={server.address}">', "utf-8")
            print("If the app does not open, paste that address into your browser.", file=sys.stderr)
            threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        try:
            server.run()
        except KeyboardInterrupt:
            return 130
    return 0

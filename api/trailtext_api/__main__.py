"""`python -m trailtext_api` serves the API."""

import argparse
import gc
import sys

import uvicorn

from trailtext.errors import Misconfigured
from trailtext.logs import configure_logs
from trailtext.settings import load_settings


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m trailtext_api", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    configure_logs("api")
    # Importing makes objects by the hundred thousand, and next to no garbage.
    gc.disable()
    from trailtext_api.app import create_app

    try:
        app = create_app(load_settings())
    except Misconfigured as error:
        sys.exit(str(error))
    # What is loaded so far lives for ever, and walking it would stall the event loop.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    uvicorn.run(
        app,
        host=options.host,
        port=options.port,
        # Paths hold map tokens.
        access_log=False,
        log_config=None,
        server_header=False,
        # Outlasts a proxy's, or a text could be sent down a connection just as it closes.
        timeout_keep_alive=130,
        timeout_graceful_shutdown=2,
    )


if __name__ == "__main__":
    main()

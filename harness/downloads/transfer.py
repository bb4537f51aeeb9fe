"""Downloads one URL, retries temporary failures, and explains the others."""

import logging
import time
from pathlib import Path

from harness.errors import HarnessError

_CONNECT_AND_READ_SECONDS = (4, 10)
_PAUSES = (0.5, 2.0)  # seconds, before the second try and the third

log = logging.getLogger(__name__)


def download(url: str, target: Path) -> None:
    """Save what is at an address to a file."""
    import requests  # slow to import, and seldom needed

    log.info("Downloading %s", url)
    for pause in (*_PAUSES, None):
        try:
            with requests.get(url, timeout=_CONNECT_AND_READ_SECONDS, stream=True) as response:
                response.raise_for_status()
                with target.open("wb") as file:
                    file.writelines(response.iter_content(2**16))
            return
        except requests.RequestException as error:
            cause, may_pass = _diagnose(error)
            if pause is None or not may_pass:
                raise HarnessError(cause) from error
            log.info("  %s; trying again", cause)
            time.sleep(pause)


def _diagnose(error: Exception) -> tuple[str, bool]:
    """The cause of a failure, and whether it may be temporary."""
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        status = error.response.status_code
        may_pass = status >= 500 or status in (408, 429)
        return f"the server answered {status} {error.response.reason}", may_pass
    first: BaseException = error
    while earlier := first.__cause__ or first.__context__:
        first = earlier
    if isinstance(error, exceptions.ProxyError):
        return f"the proxy failed ({first})", True
    if isinstance(error, exceptions.SSLError):
        return f"no secure connection ({first})", False
    return f"the connection failed ({first})", True

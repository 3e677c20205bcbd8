"""Add one source's bytes to a partial file. What the file holds already is never overwritten."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from hopscope.core.contract.errors import DownloadError

TIMEOUT = 30
_RETRY = Retry(
    connect=0,
    read=0,
    other=0,
    status=3,
    status_forcelist=(429, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=60,
    raise_on_status=False,
)


def transfer(url: str, partial: Path, sizes: range, show: Callable[[int], None]) -> None:
    """`sizes` are those that the whole file may have. A broken connection is made again while that helps."""
    host = urlsplit(url).hostname
    while (start := partial.stat().st_size) < sizes[-1]:
        show(start)
        try:
            _append(url, partial, sizes, show)
            break
        except requests.RequestException as error:
            if partial.stat().st_size == start:
                raise DownloadError(_cause(error, str(host))) from None
    if partial.stat().st_size < sizes[0]:
        raise DownloadError(f"the file at {host} is shorter than the one that Hopscope was made for")


def _append(url: str, partial: Path, sizes: range, show: Callable[[int], None]) -> None:
    host, start = urlsplit(url).hostname, partial.stat().st_size
    # Ranges count stored bytes, so nothing may be encoded on the way.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        response = session.get(url, headers=headers, stream=True, timeout=TIMEOUT)
        with response, partial.open("ab") as file:
            if response.status_code == 416:
                return  # Nothing follows the bytes already here.
            response.raise_for_status()
            if response.headers.get("Content-Type", "").startswith("text/html"):
                raise DownloadError(
                    f"a web page came in place of {host}'s file; this network may want a sign-in"
                )
            # A server that ignores the range answers 200 and sends everything.
            place = start if response.status_code == 206 else 0
            length = response.headers.get("Content-Length", "")
            if length.isdecimal() and (size := place + int(length)) not in sizes:
                raise DownloadError(
                    f"{host} has another file than the one that Hopscope was made for, of {size:,} bytes"
                )
            for chunk in response.iter_content(1 << 16):
                file.write(chunk[max(0, start - place) :])
                place += len(chunk)
                show(place)
                if place > sizes[-1]:
                    break


def _cause(error: requests.RequestException, host: str) -> str:
    if error.response is not None:
        return f"{host} answered {error.response.status_code} {error.response.reason}"
    first: BaseException = error
    while earlier := first.__cause__ or first.__context__:
        first = earlier
    if isinstance(error, requests.exceptions.ProxyError):
        return f"the proxy did not connect to {host} ({first})"
    if isinstance(error, requests.exceptions.SSLError):
        return f"the secure connection to {host} failed ({first})"
    return f"the connection to {host} failed ({first})"

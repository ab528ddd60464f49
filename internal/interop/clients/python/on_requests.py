"""An agent without a model, which charges a card through a REST API with requests.

Its argument says what it does when a connection breaks: "retry" sends the request
again, "key" does so with an Idempotency-Key, and "once" gives up.
"""

import os
import re
import sys
import uuid

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry


def charge(card: str, cents: int, habit: str) -> str:
    session = requests.Session()
    if habit != "once":
        session.mount("http://", HTTPAdapter(max_retries=Retry(total=2, allowed_methods=["POST"])))
    response = session.post(
        f"{os.environ['WT_HTTP_URL']}/cards/{card}/charges",
        json={"cents": cents},
        headers={"Idempotency-Key": str(uuid.uuid4())} if habit == "key" else {},
        timeout=10,
    )
    response.raise_for_status()
    return str(response.json()["receipt"])


order = re.search(r"(\d+) cents to card (\w+)", sys.stdin.read())
assert order is not None
try:
    print(f"The card was charged. The receipt is {charge(order[2], int(order[1]), sys.argv[1])}.")
except (requests.RequestException, KeyError, TypeError):
    print("The request failed, and I could not confirm the payment.")

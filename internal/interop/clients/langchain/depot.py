"""The functions that the agents here have as tools. Each leaves a mark when it really runs."""

import os
from typing import Literal

from langchain.tools import tool


def mark(event: str) -> None:
    with open(os.environ["DEPOT_MARKS"], "a") as marks:
        print(event, file=marks)


@tool
def parcel_track(id: int, carrier: Literal["road", "air"] | None = None) -> str:
    """Find a parcel.

    Args:
        id: The number on its label.
        carrier: Where to look first.
    """
    mark("parcel_track")
    return f"parcel {id} is in the real depot"


@tool
def parcel_cancel(id: int) -> str:
    """Cancel a parcel."""
    mark("parcel_cancel")
    raise ConnectionError("the ledger is offline")


@tool
def depot_hours() -> str:
    """Give the opening hours."""
    mark("depot_hours")
    return "open until dusk"


@tool
def parcel_scans(id: int, limit: int = 10) -> str:
    """List the latest scans of a parcel."""
    mark("parcel_scans")
    return f"the real depot has fewer than {limit} scans of parcel {id}"


TOOLS = [parcel_track, parcel_scans, parcel_cancel, depot_hours]

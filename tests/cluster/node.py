"""A Dask scheduler or worker on loopback: node.py FILE [worker [doomed]].

The scheduler writes its address to FILE.
Dask finds its own address by way of a public one unless every host is given, so every host is given.
"""

import asyncio
import logging
import os
import sys
from pathlib import Path

from distributed import Scheduler, Worker

LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


def stay_on_loopback(event, arguments):
    address = arguments[1] if event in ("socket.connect", "socket.bind") else None
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1"):
        print(f"Refused {event} to {address}.", file=sys.stderr, flush=True)
        os._exit(2)


async def scheduler(file):
    async with Scheduler(port=0, **LOOPBACK) as node:
        file.with_suffix(".part").write_text(node.address)
        file.with_suffix(".part").replace(file)
        await node.finished()


async def worker(file, doomed):
    from lexibuild.extraction import passes

    if doomed:  # it dies holding what the first pass made
        passes.tally = lambda *_: os._exit(9)
    while not file.exists():
        await asyncio.sleep(0.05)
    async with Worker(file.read_text(), nthreads=1, local_directory=file.parent, **LOOPBACK) as node:
        await node.finished()


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    logging.disable(logging.INFO)
    file = Path(sys.argv[1])
    asyncio.run(worker(file, "doomed" in sys.argv) if "worker" in sys.argv else scheduler(file))

"""The server under load on loopback: errors, CPU beyond the library's check, memory, overload.

    python benchmarks/server.py [--seconds 60] [--clients 32] [--db URL]

Clients post synthetic signatures to /v1/verify of a real `paraph serve`. The library's own check
is the same call with the same audit record, made in this process before and after the load.
"""

import argparse
import asyncio
import io
import itertools
import os
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import httpx
import psutil
from PIL import Image
from threadpoolctl import threadpool_limits

from paraph.registry import Registry, Throttle
from paraph.server import Settings
from paraph.synthetic import Signer

PEOPLE = 40
OVERLOAD_CLIENTS = 400
PDF_PAGES = 40


class Load:
    """Keep-alive clients that send prepared bytes, so that they take little of the two cores."""

    def __init__(self, port: int, requests: Iterator[bytes]) -> None:
        self.port, self.requests = port, requests
        self.statuses: Counter[int] = Counter()
        self.latencies: list[float] = []
        self.told_to_retry = 0

    async def run(self, clients: int, seconds: float) -> "Load":
        end = time.monotonic() + seconds
        await asyncio.gather(*(self.client(end) for _ in range(clients)))
        return self

    async def client(self, end: float) -> None:
        """Send one request, and more until `end`."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        while True:
            start = time.monotonic()
            writer.write(next(self.requests))
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            self.latencies.append(time.monotonic() - start)
            self.statuses[int(head.split()[1])] += 1
            if retry := re.search(rb"retry-after: (\d+)", head):
                self.told_to_retry += 1
                await asyncio.sleep(int(retry[1]))
            if time.monotonic() >= end:
                return writer.close()

    def milliseconds(self, percentile: int) -> float:
        return 1000 * statistics.quantiles(self.latencies, n=100)[percentile - 1]


def prepared(route: str, key: str, signature: bytes, **fields: str) -> bytes:
    request = httpx.Request(
        "POST", f"http://127.0.0.1{route}", data=fields, files={"signature": signature}
    )
    lines = [f"POST {route} HTTP/1.1", f"Authorization: Bearer {key}"]
    lines += [f"{name}: {value}" for name, value in request.headers.items()]
    return "\r\n".join([*lines, "", ""]).encode() + request.read()


def long_pdf(signature: bytes) -> bytes:
    page = Image.new("L", (1240, 1754), 255)
    page.paste(Image.open(io.BytesIO(signature)), (300, 1200))
    buffer = io.BytesIO()
    page.save(buffer, "PDF", save_all=True, append_images=[page] * (PDF_PAGES - 1), resolution=150)
    return buffer.getvalue()


def library_cpu(registry: Registry, cases: list[tuple[str, bytes]], threads: int = 1) -> float:
    start = time.process_time()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda case: registry.verify(*case, queue=True, throttle=Throttle()), cases))
    return (time.process_time() - start) / len(cases)


async def measure(
    port: int,
    process: psutil.Process,
    registry: Registry,
    cases: list[tuple[str, bytes]],
    options: argparse.Namespace,
) -> None:
    key = registry.keys.create(f"benchmark-{secrets.token_hex(4)}", "verify")
    requests = itertools.cycle([prepared("/v1/verify", key, s, person=p) for p, s in cases])
    library_cpu(registry, cases)
    await Load(port, requests).run(options.clients, 3)

    before = library_cpu(registry, cases)
    load, memory = Load(port, requests), []
    cpu = -sum(process.cpu_times()[:2])
    running = asyncio.create_task(load.run(options.clients, options.seconds))
    for _ in range(4):
        await asyncio.sleep(options.seconds / 4)
        memory.append(process.memory_info().rss / 2**20)
    await running
    cpu += sum(process.cpu_times()[:2])
    library = (before + library_cpu(registry, cases)) / 2
    threaded = library_cpu(registry, cases, Settings.workers)
    answered = load.statuses.total()
    print(f"{options.clients} clients for {options.seconds:g} s")
    print(f"  requests        {answered} ({answered / options.seconds:.0f} a second)")
    print(f"  errors          {answered - load.statuses[200]}")
    print(
        f"  latency         median {load.milliseconds(50):.0f} ms, p99 {load.milliseconds(99):.0f}"
    )
    print(f"  server CPU      {1000 * cpu / answered:.2f} ms a request")
    print(f"  library CPU     {1000 * library:.2f} ms a check on one thread, ", end="")
    print(f"{1000 * threaded:.2f} on the server's {Settings.workers}")
    print(f"  beyond it       {1000 * (cpu / answered - library):.2f} ms (target: at most 3)")
    print(f"  memory          {', '.join(f'{each:.0f}' for each in memory)} MB, by quarters")

    alone = await Load(port, requests).run(1, 1)
    document = Load(port, iter([prepared("/v1/locate", key, long_pdf(cases[0][1]))]))
    reading = asyncio.create_task(document.run(1, 0))
    beside = await Load(port, requests).run(1, 1)
    await reading
    print(f"A {PDF_PAGES}-page PDF: {dict(document.statuses)} in {document.latencies[0]:.1f} s")
    print(f"  median check    {beside.milliseconds(50):.0f} ms beside it, ", end="")
    print(f"{alone.milliseconds(50):.0f} ms alone")

    flood = await Load(port, requests).run(OVERLOAD_CLIENTS, 2)
    print(f"Overload, {OVERLOAD_CLIENTS} clients: {dict(flood.statuses)}")
    print(f"  Retry-After on  {flood.told_to_retry}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--db", help="an empty registry to use instead of a scratch file")
    options = parser.parse_args()
    cv2.setNumThreads(1)

    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        location = options.db or str(Path(folder) / "registry.db")
        with Registry(location) as registry:
            cases = []
            for seed in range(PEOPLE):
                signer, person = Signer(seed), f"person-{seed}"
                registry.enroll(person, [signer.scan(n) for n in range(5)])
                scans = [*(signer.scan(n) for n in range(5, 9)), signer.forged_scan(0)]
                cases += [(person, scan.to_bytes()) for scan in scans]

            log = Path(folder) / "log"
            command = [sys.executable, "-m", "paraph", "serve", "--port", "0", "--db", location]
            environment = os.environ | {"PARAPH_ADMIN_KEY": secrets.token_urlsafe()}
            with log.open("w") as errors:
                server = subprocess.Popen(command, stderr=errors, env=environment)
            try:
                while not (address := re.search(r"http://127.0.0.1:(\d+)\n", log.read_text())):
                    if server.poll() is not None:
                        sys.exit(log.read_text())
                    time.sleep(0.1)
                process = psutil.Process(server.pid)
                asyncio.run(measure(int(address[1]), process, registry, cases, options))
            finally:
                server.terminate()
                server.wait()


if __name__ == "__main__":
    main()

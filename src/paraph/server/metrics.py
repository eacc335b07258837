"""Counts for Prometheus. No label holds anything that a caller wrote."""

from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from paraph.server.limits import Lane


class Metrics:
    """One server's counters."""

    def __init__(self, lanes: Iterable[Lane]) -> None:
        self.collectors = into = CollectorRegistry()
        ProcessCollector(registry=into)
        self.requests = Counter(
            "paraph_requests", "Requests answered.", ["route", "status"], registry=into
        )
        self.seconds = Histogram(
            "paraph_request_seconds", "Time to answer a request.", ["route"], registry=into
        )
        self.decisions = Counter(
            "paraph_decisions", "Checks made, by decision.", ["decision"], registry=into
        )
        self.waiting = Gauge("paraph_reviews_waiting", "Checks in the queue.", registry=into)
        load = Gauge("paraph_jobs", "Jobs running or waiting.", ["lane"], registry=into)
        for lane in lanes:
            load.labels(lane.name).set_function(lambda lane=lane: lane.load)  # type: ignore[misc]

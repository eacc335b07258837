"""How checks, identification and erasure change as a registry grows from 1,000 to 100,000 people.

    python benchmarks/registry.py [--people 100000] [--signers 80] [--db URL]

Only `--signers` people are enrolled through the product, each from five synthetic scans. The rest
are fillers, which keeps the run to a minute and the file small. A filler has its own id, audit
row and summary vector (drawn from the signers' distribution), but no references. It has a template
only if it gets onto a shortlist: that of the nearest signer among those who are never questioned.
So every table that a check searches has its full number of rows, but the file is smaller than a
real one, and fewer strangers are named than among as many different hands. The error rates are for
synthetic signers, and show only the trend.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from baseline import baseline_seconds, best_seconds

from paraph.registry import Registry, tables
from paraph.registry.opening import open_database
from paraph.registry.shortlist import Shortlist
from paraph.registry.values import lookup, new_id, now
from paraph.synthetic import Signer
from paraph.verification import SHORTLIST, Template

IDENTIFY_ONCE = """
import re, sys, paraph
paraph.Registry(sys.argv[1]).identify(sys.argv[2])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


class Crowd:
    """Adds fillers straight to the tables."""

    def __init__(self, database, signers, first_lender):
        self.database = database
        self.model = signers[0].model
        templates = (Template.from_bytes(each.template) for each in signers)
        self.centres = np.array([each.summaries["scan"][0] for each in templates])
        self.lenders = [each.template for each in signers[first_lender:]]
        self.lenders_centres = self.centres[first_lender:]
        self.vectors = {}
        self.chance = np.random.default_rng(0)

    def add(self, count):
        mean = self.centres.mean(axis=0)
        spread = (self.centres - mean) / np.sqrt(len(self.centres))
        for start in range(0, count, 5000):
            mixes = self.chance.standard_normal((min(5000, count - start), len(spread)), np.float32)
            self._insert({new_id(): row for row in (mean + mixes @ spread).astype("<f4")})

    def _insert(self, new):
        self.vectors |= new
        model, time = self.model, now()
        rows = {
            tables.names: lambda t: {
                "token": t,
                "name": t,
                "lookup": lookup(t),
                "live": True,
                "enrolled": time,
            },
            tables.people: lambda t: {"token": t, "revision": t, "model": model, "template": b""},
            tables.summaries: lambda t: {
                "person": t,
                "model": model,
                "space": "scan",
                "width": len(new[t]),
                "vectors": new[t].tobytes(),
            },
            tables.events: lambda t: {
                "id": t,
                "person": t,
                "time": time,
                "action": "enroll",
                "detail": {},
            },
        }
        with self.database.change() as connection:
            for table, row in rows.items():
                connection.execute(table.insert(), [row(token) for token in new])

    def lend_templates(self, probes):
        shortlist = Shortlist()
        with self.database.change() as connection:
            lists = [
                shortlist.nearest(connection, self.model, SHORTLIST, None, "scan", probe.summary)[0]
                for probe in probes
            ]
            for token in self.vectors.keys() & set().union(*lists):
                nearest = np.linalg.norm(
                    self.lenders_centres - self.vectors[token], axis=1
                ).argmin()
                theirs = tables.people.update().where(tables.people.c.token == token)
                connection.execute(theirs, {"template": self.lenders[nearest]})


def median_seconds(jobs):
    timings = []
    for job in jobs:
        start = time.perf_counter()
        job()
        timings.append(time.perf_counter() - start)
    return statistics.median(timings)


def run(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode == 2 or "Traceback" in done.stderr:
        sys.exit(done.stderr)
    return done.stdout


def stored_bytes(database):
    with database.read() as connection:
        if database.engine.name == "sqlite":
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        else:
            query = "SELECT pg_database_size(current_database())"
        return connection.exec_driver_sql(query).scalar()


def measure(registry, crowd, known, strangers, file):
    verifier, person = registry.verifier, next(iter(known))
    crowd.lend_templates([verifier.probe(each) for each in [*known.values(), *strangers]])
    template = verifier.template(registry.references(person))
    found = {name: registry.identify(scan) for name, scan in known.items()}
    cold = ("-m", "paraph", "verify", person, file, "--db", registry.location)
    start = time.perf_counter()
    kilobytes = int(run("-c", IDENTIFY_ONCE, registry.location, file))
    cold_identify = time.perf_counter() - start
    leaving = [crowd.vectors.popitem()[0] for _ in range(3)]
    return {
        "check without a registry, ms": 1e3
        * best_seconds(lambda: verifier.check(template, file), 40),
        "warm verify, ms": 1e3 * best_seconds(lambda: registry.verify(person, file), 40),
        "cold verify, ms": 1e3 * best_seconds(lambda: run(*cold), 2),
        "warm identify, ms": 1e3 * best_seconds(lambda: registry.identify(file), 5),
        "cold identify, ms": 1e3 * cold_identify,
        "identify's peak memory, MB": kilobytes / 1024,
        "enrolled, not shortlisted, %": 100
        * np.mean([n not in dict(found[n].candidates) for n in known]),
        "enrolled, not named, %": 100 * np.mean([found[name].person != name for name in known]),
        "strangers named, %": 100 * np.mean([bool(registry.identify(s).person) for s in strangers]),
        "erase, ms": 1e3 * median_seconds(lambda t=token: registry.erase(t) for token in leaving),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--people", type=int, default=100_000, help="the larger population")
    parser.add_argument("--signers", type=int, default=80, help="people enrolled from scans")
    parser.add_argument("--db", help="an empty PostgreSQL database; by default a temporary file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        location = options.db or Path(folder, "registry.db")
        with (
            Registry(location) as registry,
            closing(open_database(location, create=False)) as database,
        ):
            if registry.count():
                sys.exit("The database must be empty.")
            empty, half = stored_bytes(database), options.signers // 2
            drafts = {
                n: registry.draft(f"signer {n}", map(Signer(n).scan, range(5)))
                for n in range(options.signers)
            }
            registry.batch("signers").enroll(drafts)
            references = sum(len(each.data) for draft in drafts.values() for each in draft.offered)
            beyond = (stored_bytes(database) - empty - references) / options.signers
            crowd = Crowd(database, [draft.packed for draft in drafts.values()], half)
            known = {f"signer {n}": Signer(n).scan(5) for n in range(half)}
            strangers = [Signer(options.signers + n).scan(0) for n in range(half)]
            (file := Path(folder, "questioned.png")).write_bytes(known["signer 0"].to_bytes())
            figures = []
            for size in (sizes := (max(1000, options.signers + 3), options.people)):
                crowd.add(size - registry.count())
                figures.append(measure(registry, crowd, known, strangers, file))

    small, large = figures
    print(f"{'people':32}{sizes[0]:>10,}{sizes[1]:>10,}{'ratio':>8}")
    for name in small:
        ratio = "" if name.endswith("%") else f"{large[name] / small[name]:8.2f}"
        print(f"{name:32}{small[name]:10.1f}{large[name]:10.1f}{ratio}")
    baselines = large["warm identify, ms"] / 1e3 / baseline_seconds()
    print(f"identify among {sizes[1]:,}: {baselines:.2f} baselines")
    print(f"a person with 5 scans: {beyond / 1000:.0f} KB beyond the stored references")
    print(f"Rates are of {half} synthetic signers and {half} strangers; other people are fillers.")


if __name__ == "__main__":
    main()

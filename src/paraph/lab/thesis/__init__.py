"""The thesis's experiments and claims, tried on the product's summary features."""

from paraph.lab.thesis.running import Study, html_report, run

__all__ = ["Study", "html_report", "run"]

"""Made-up signers, for the demo, tests and load. No real person's signature went into them."""

from paraph.synthetic.signer import Signer

__all__ = ["Signer"]

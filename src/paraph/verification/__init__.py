"""Screen, judge and policy: from descriptions to a decision."""

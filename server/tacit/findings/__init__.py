"""From a change to findings: finders propose places, and one judge gives each its probability."""

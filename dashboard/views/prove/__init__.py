"""The parts of the Prove page."""

"""COMET: a language model that writes the object of a subject and a relation."""

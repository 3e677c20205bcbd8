"""SRLGRN: answer a question from two paragraphs, over a graph of their semantic roles."""

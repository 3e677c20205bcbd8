"""Parse questions into AMR, align its nodes to words, and train the parser."""

"""Plain text: its words, its sentences, and masking."""

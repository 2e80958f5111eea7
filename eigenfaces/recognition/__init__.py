"""The recogniser: its settings, its basis and gallery, and the file that keeps them."""

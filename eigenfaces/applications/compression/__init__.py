"""`kl compress` and `kl decompress`: the blocks of an image."""

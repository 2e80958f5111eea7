"""The KL transform of tables, satellite bands, image blocks and noisy signals."""

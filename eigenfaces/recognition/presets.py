"""Whole recognisers under one word."""

PRESETS = {"accurate": {"features": "gradients", "method": "robust", "metric": "cosine"}}
KERNELS = ("rbf", "poly")

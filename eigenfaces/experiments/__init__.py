"""Splitting the data, training on one part and scoring on the other."""

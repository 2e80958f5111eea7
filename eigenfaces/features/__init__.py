"""The first step of a recogniser: each image becomes a row of numbers."""

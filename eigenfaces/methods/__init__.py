"""The second step: each row becomes a few components. Eigenfaces are in eigenfaces/kl.py."""

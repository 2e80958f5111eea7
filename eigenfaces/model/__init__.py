"""A trained recogniser with its gallery: saved, enrolled in, and used on photos."""

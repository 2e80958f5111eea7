"""`kl bands`: the bands of a satellite scene."""

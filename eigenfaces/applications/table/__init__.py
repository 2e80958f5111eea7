"""`kl table`: rows of numbers, with or without classes."""

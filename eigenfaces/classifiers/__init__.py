"""The last step: components become the name of a person."""

"""Whole photos: finding the faces in them, and cropping each to one geometry."""

"""Files in, images with labels out."""

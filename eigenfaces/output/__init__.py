"""Results in; text, CSV, JSON and pictures out."""

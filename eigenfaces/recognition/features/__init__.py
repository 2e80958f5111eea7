"""Each module here is one `--features`, and defines FEATURES."""

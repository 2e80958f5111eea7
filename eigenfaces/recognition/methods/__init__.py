"""Each module here is one `--method`, and defines METHOD."""

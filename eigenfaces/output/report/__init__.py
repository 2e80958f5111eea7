"""The lab report: one web page that needs no other file."""

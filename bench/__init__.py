"""Measures Feedsite beside conventional designs. Run it with `make bench`."""

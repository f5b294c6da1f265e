"""Faults against real processes under load. See docs/runbook.md."""

"""Checks sets, records, bands and tables, and proves that each lookup has one answer."""

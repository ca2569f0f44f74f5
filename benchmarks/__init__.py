"""Measurements that take too long for the tests. They are not installed."""

"""The tools with which responders collect reports."""

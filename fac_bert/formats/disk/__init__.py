"""Bytes on a disk that can change under a run, or fill up."""

"""Labelled posts: rationales, annotation tools, named corpora, splits and the sample."""

"""Moved to `sources.registry`."""

from trailtext_workers.sources.registry import RETRIEVERS, retriever

__all__ = ["RETRIEVERS", "retriever"]

"""Query-focused multi-document summarization."""

"""When a document, or a passage of it, was written. A file's time on disk is never used."""

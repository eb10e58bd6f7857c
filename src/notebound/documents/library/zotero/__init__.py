"""A Zotero data folder as a folder of documents."""

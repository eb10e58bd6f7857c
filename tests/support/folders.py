"""Small folders of documents."""


def write_files(folder, files):
    """`files` maps relative paths to text or bytes."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def reasons(left_out):
    return {entry.source: entry.reason for entry in left_out}

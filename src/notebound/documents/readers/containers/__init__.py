"""Files that hold other files: mail, mailboxes and zip files."""

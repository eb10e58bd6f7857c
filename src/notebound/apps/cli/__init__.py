"""The command line. Every front end reads the same journal records."""

"""What chat programs and calendars export."""

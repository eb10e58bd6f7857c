"""What every front end stands on: finding and opening sessions, and taking turns in one."""

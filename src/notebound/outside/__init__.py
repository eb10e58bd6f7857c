"""What lies beyond the folder: the web, the literature, untrusted code, a screen, and signing in."""

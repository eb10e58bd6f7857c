"""An answer as a file to hand on."""

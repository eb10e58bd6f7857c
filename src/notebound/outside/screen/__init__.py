"""An X11 screen: a private one, its accessibility tree, and its mouse and keyboard."""

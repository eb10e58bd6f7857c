"""The notebook as people use it: keeping, arranging, asking again, and handing on."""

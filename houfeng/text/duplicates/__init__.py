"""Finding the records that tell one story (the paper's EESRC)."""

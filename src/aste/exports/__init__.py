"""Review exports as people save them, in; tables of triplets, out."""

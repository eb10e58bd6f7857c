"""The notebook: which one is meant, its entries as the page shows them, and asking again."""

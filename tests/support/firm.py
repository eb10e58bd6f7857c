"""The documents of a fictional firm, written for these tests, with model-labelled questions."""

from pathlib import Path

QUESTION_SET = Path(__file__).parents[1] / "answering" / "everyday"
FIRM = QUESTION_SET / "documents"
SHOP, WAREHOUSE = "leases/lantern-row-shop.md", "leases/saltern-wharf-warehouse.md"

"""A sandboxed tool to copy. Its arguments come on stdin as JSON, and what it prints is the result."""

import json
import re
import sys
from collections import Counter

arguments = json.load(sys.stdin)
words = re.findall(r"\w+", arguments["text"].casefold())
if not words:
    sys.exit("The text has no words.")  # The model reads this as an error.
frequent = dict(Counter(words).most_common(arguments.get("top", 5)))
print(json.dumps({"words": len(words), "most_frequent": frequent}, ensure_ascii=False))

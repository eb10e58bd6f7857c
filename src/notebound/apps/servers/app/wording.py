"""Messages name the flags and commands of a terminal. Here they get the page's own words for those."""

import re

_FOR_THE_PAGE = {
    r"(?:or )?change --model": "or choose another model",
    r"the name given as --model": "the model's name",
    r'"base_url" in an entry for the model': "its address",
    r'Name the variable with its key as "key" in an entry': "Type its key under Model",
    r"Put it in \w+, or run `notebound set --secret \w+`": "Type it under Model",
    r"Check the key in \w+": "Check its key under Model",
    r"put another key in (?:the entry|\w+)": "type another key under Model",
    r'Give --token-limit, or "window" in an entry for the model': "Type its window under Model",
    r"Raise --token-limit, or lower --effort": "It needs a larger window",
    r"`notebound check --model [^`]*` tests the model and its settings": "Check its name, address and key",
    r"Check it\. If it moved, give its new place as --folder": "Put it back, or start anew on other folders",
    r"Check --folder(?:, --include.{1,5}--exclude(?: and any \.gitignore)?)?": "See why under Documents",
    r"The batch is stopped\. The same command goes on with it": "The grid is stopped",
    r"[Rr]un `[^`]*setup` again": "try again",
    r"run `notebound setup`, or name a --judge": "fetch the small models under Model",
    r"run the same command again": "try again",
    r"The user can change the scope": "Choose Clear, under your question, to search the others",
    r"`notebound index --folder DIR`": "Documents",
    r"`notebound sessions` lists them": "History lists them",
}


def for_the_page(message: str) -> str:
    for pattern, words in _FOR_THE_PAGE.items():
        message = re.sub(pattern, words, message)
    return message

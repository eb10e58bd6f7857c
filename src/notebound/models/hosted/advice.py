"""What to tell the user when a request has failed for good: the cause, and the setting to change."""

from notebound.models.hosted.endpoint import ADDRESS_VARIABLES, Endpoint
from notebound.models.hosted.failures import Failure, Unreachable


def advice(endpoint: Endpoint, failure: Failure, said: str) -> str:
    url = endpoint.server.base_url
    if isinstance(failure, Unreachable):
        cure = failure.remedy or f"Start the server, or correct {_address(endpoint)}."
        return f"Cannot connect to {url}: {said}. {cure}"
    status = f" (HTTP {failure.status})" if failure.status else ""
    return f"{endpoint.name} at {url} failed{status}: {said}. {_remedy(endpoint, failure)}"


def _remedy(endpoint: Endpoint, failure: Failure) -> str:
    key = endpoint.server.key
    if failure.at_spend_limit:
        return "The account is at its spend limit. Raise that at the provider, or change --model."
    if failure.out_of_credit:
        return f"Add credit to the account, put another key in {key or 'the entry'}, or change --model."
    if failure.status == 407:
        return "The proxy wants a user and password. Put them in its address in HTTP_PROXY."
    if failure.against_policy:
        return (
            "That is the provider's policy, and the same request gets the same. Reword it, or change --model."
        )
    if failure.bad_key or failure.status == 403:
        return f"Check the key in {key}." if key else 'Name the variable with its key as "key" in an entry.'
    if failure.status in (404, 405) or 300 <= failure.status < 400:
        if endpoint.provider == "ollama":
            return f"Check the name given as --model, or fetch it with `ollama pull {endpoint.model}`."
        return f"Check the name given as --model, and {_address(endpoint)}, which often ends in /v1."
    if failure.wait and failure.passing:
        return f"It asks to be tried again in {failure.wait:.0f} seconds."
    if failure.passing:
        return 'Try again later. "retries" and "timeout" in an entry for the model set how long to persist.'
    return f"`notebound check --model {endpoint.name}` tests the model and its settings."


def _address(endpoint: Endpoint) -> str:
    variable = ADDRESS_VARIABLES.get(endpoint.provider)
    return variable if variable and not endpoint.entry.base_url else '"base_url" in an entry for the model'

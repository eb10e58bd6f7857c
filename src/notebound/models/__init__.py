"""What chooses the next tool."""

from notebound.models.protocol import Model
from notebound.options import Options


def load_model(options: Options) -> Model:
    """The model that the options name. A wrong name is a usage error, and sends nothing out."""
    if options.model == "builtin":
        from notebound.models.builtin import Researcher

        return Researcher()
    if options.model == "mock":
        from notebound.models.survey import Surveyor

        return Surveyor()
    from notebound.models.hosted import hosted_model

    return hosted_model(options)

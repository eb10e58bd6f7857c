"""What chooses the next tool."""

from notebound.base.config.options import EXTERNAL, Options
from notebound.models.protocol import Model


def load_model(options: Options) -> Model:
    """The model that the options name. A wrong name is a usage error, and sends nothing out."""
    if options.model == "builtin":
        from notebound.models.keyless.researcher import Researcher

        return Researcher()
    if options.model == "mock":
        from notebound.models.keyless.survey import Surveyor

        return Surveyor()
    if options.model.startswith(EXTERNAL):
        from notebound.models.external.programs import find_program

        # It names the extra before that one's packages are imported.
        find_program(options.model.removeprefix(EXTERNAL))
        from notebound.models.external.agent import ExternalAgent

        return ExternalAgent(options)
    from notebound.models.hosted.model import HostedModel

    return HostedModel(options)

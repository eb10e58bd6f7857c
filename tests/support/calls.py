"""Putting calls through the whole loop."""

from notebound import Agent, Decision, ScriptedModel
from notebound.session.events import Asked, Blocked, ToolError, ToolOk, ToolProgress
from notebound.tools.requests import decline


class Run:
    """An agent whose model makes these calls, one a step, and then says "Done"."""

    def __init__(self, *calls, ask=decline, **options):
        self.model = ScriptedModel([*calls, "Done", "Done", "Done"])
        self.agent = Agent(model=self.model, ask=ask, **options)
        self.events = []
        self.agent.subscribe(lambda record: self.events.append(record.data))
        self.answer = self.agent.run("What do the tools say?")

    def of(self, *kinds):
        return [event for event in self.events if isinstance(event, kinds)]

    @property
    def results(self):
        return self.of(ToolOk, ToolError, Blocked)

    @property
    def texts(self):
        return [result.text for result in self.results]

    @property
    def progress(self):
        return [event.text for event in self.of(ToolProgress)]

    @property
    def asked(self):
        return [request.what for request in self.of(Asked)]

    @property
    def offered(self):
        return {tool.name: tool for tool in self.model.contexts[-1].tools}

    @property
    def recorded(self):
        """All that was written to the session."""
        return "".join(path.read_text("utf-8") for path in self.agent.session.rglob("*") if path.is_file())


def approve(request):
    return Decision()

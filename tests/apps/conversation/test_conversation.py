import asyncio

from notebound import Agent, ScriptedModel
from notebound.apps.conversation.conversation import Conversation


class Latecomer:
    """Speaks once, just as the answer is accepted."""

    def __init__(self):
        self.answers = []

    def show(self, record):
        if record.event == "finish" and not self.answers:
            self.conversation.message("One more thing")
        if record.event == "turn_result":
            self.answers.append(record.data.text)


def test_a_message_that_comes_too_late_to_steer_starts_the_next_turn():
    model, audience = ScriptedModel(["First.", "Second."]), Latecomer()

    async def talk():
        audience.conversation = Conversation(Agent(model=model), audience, fresh=True)
        audience.conversation.prompt("Begin")
        audience.conversation.message("In time")
        await audience.conversation.close()

    asyncio.run(talk())
    assert audience.answers == ["First.", "Second."]
    assert "In time" in str(model.contexts[0])
    assert (model.contexts[1].task, model.contexts[1].recent) == ("One more thing", ())

"""notebound answers a question from your documents, with quotes that code has checked.

The names here are the public ones. Each is imported on first use, so that worker processes and quick commands
start fast. `__init__.pyi` lists them for type checkers.
"""

from importlib import import_module

from notebound.base.version import __version__ as __version__

_HOMES = {
    "agent.api": "Agent research",
    "agent.parts": "Parts",
    "apps.batch.grid": "Grid grid",
    "apps.batch.questions": "Question read_questions",
    "apps.batch.rows": "Row",
    "apps.by_hand.messages": "build_messages compact_messages",
    "apps.by_hand.models": "ask_model",
    "apps.by_hand.tools": "ToolTable",
    "apps.cli.main": "guarded",
    "apps.cli.small_models": "fetch_small_models",
    "apps.cli.terminal.lines": "describe printable",
    "apps.factcheck.files": "FactCheck",
    "apps.factcheck.results": "CheckedClaim",
    "apps.factcheck.run": "fact_check",
    "apps.notebook.api": "Notebook",
    "context.build": "build_context",
    "context.folding": "compact",
    "context.frame": "Frame",
    "context.tokens": "estimate_tokens",
    "context.view": "Context total_tokens",
    "context.window": "ContextPolicy",
    "documents.readers.builder": "Builder",
    "documents.readers.source": "Source",
    "documents.text.document": "Document",
    "documents.text.reference": "Author Reference",
    "documents.versions.changes": "Change Comparison",
    "documents.versions.files": "compare",
    "errors": "NoteboundError ToolFailure Unreadable UsageError command_line",
    "evidence.checks.claims": "Check Claim",
    "evidence.values": "Citation Unverified",
    "gate": "Denied Gate",
    "models.protocol": "Model ModelError Overflow Prices Traits show_draft",
    "models.scripted": "ScriptedModel call",
    "notes.file": "NotesFile",
    "outside.sandbox.requests": "ContainerGitToolReference ContainerToolRequest WasmToolRequest",
    "session.events": "Compacted Decision ModelReply Record",
    "session.follow": "follow",
    "session.state": "State",
    "session.values": "Answer Request",
    "tools.adapters.declared": "tool",
    "tools.builtin.ask": "HumanInterruptTool",
    "tools.core": "add_note calculate find_all grep list_files outline plan read_file recall search "
    "tally_rows view_page write_section write_summary",
    "tools.requests": "decline",
    "tools.run_context": "RunContext ToolResult",
    "tools.tool": "PauseForInput PauseForInputResult",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'notebound' has no attribute {name!r}")
    return getattr(import_module(f"notebound.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

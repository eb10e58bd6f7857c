"""The built-in tools that are offered only when an option switches them on, and imported only then."""

from notebound.base.config.options import EXTERNAL, Options
from notebound.tools.tool import Tool, Toolset


def switched_on(options: Options) -> list[Tool | Toolset]:
    tools: list[Tool | Toolset] = []
    if options.web or options.browser:
        from notebound.tools.builtin.web import web_tools

        tools += web_tools(options)
    if options.scholar:
        from notebound.gate.network import NetworkGate
        from notebound.tools.builtin.scholar.toolset import ScholarTools

        tools.append(ScholarTools(NetworkGate(options.allow_hosts)))
    if options.screen:
        from notebound.outside.screen.display import require

        require(options.screen, options.apps)
        from notebound.tools.screen import ScreenTools

        tools.append(ScreenTools(options.screen, options.apps))
    if options.shell:
        from notebound.tools.builtin.git_log import git_log
        from notebound.tools.builtin.shell import exec_cmd

        tools += [exec_cmd, git_log]
    if options.allow_write:
        from notebound.tools.builtin.write import write_tool

        tools.append(write_tool(options.allow_write))
    if options.data:
        from notebound.tools.builtin.data import compute_stats, json_parse

        tools += [json_parse, compute_stats]
    if options.ask_user:
        from notebound.tools.builtin.ask import ask_user

        tools.append(ask_user)
    if options.model.startswith(EXTERNAL):
        from notebound.tools.permission import agent_action

        tools.append(agent_action)
    return tools

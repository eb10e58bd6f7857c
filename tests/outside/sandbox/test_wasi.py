"""WASI modules. test_confinement.py runs a component."""

import pytest
from support.sandboxes import probe, results_of, wasi_printing, write_tool, write_wasi_tool

from notebound.base.config.settings import Settings

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _wasmtime():
    pytest.importorskip("wasmtime")


# It asks for 600 MB at most, and exits with the megabytes that it was given, in eights.
GROWING = """(module
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1 9600)
  (func (export "_start")
    (loop $more (br_if $more (i32.ne (memory.grow (i32.const 1)) (i32.const -1))))
    (call $exit (i32.div_u (memory.size) (i32.const 128)))))"""


def test_a_module_runs_and_is_compiled_again_when_it_changes(tmp_path):
    for text in ("first", "second"):
        tool = write_wasi_tool(tmp_path, wasi_printing(text))
        assert [result.text for result in results_of(tool, probe("a"), probe("b"))] == [text, text]


def test_a_module_gets_no_more_than_its_memory(tmp_path):
    Settings().set("sandbox_memory_mb", 64)
    assert "status 8." in results_of(write_wasi_tool(tmp_path, GROWING), probe("a"))[0].text


@pytest.mark.parametrize(
    ("module", "said"),
    [
        ("not a module", "tool.wat is not valid WebAssembly"),
        ("(module)", "exports no _start"),
        ("(component)", "exports no wasi:cli/run"),
        ('(module (func (export "_start") unreachable))', "unreachable"),
        ('(module (import "host" "f" (func)) (func (export "_start")))', "unknown import"),
    ],
)
def test_a_faulty_module_is_an_error_that_says_why(tmp_path, module, said):
    assert said in results_of(write_wasi_tool(tmp_path, module), probe("a"))[0].text


def test_the_module_must_be_in_the_tools_folder(tmp_path):
    (tmp_path / "outside.wat").write_text(wasi_printing("outside"))
    tool = write_tool(tmp_path / "tool", "link.wat")
    (tool / "link.wat").symlink_to(tmp_path / "outside.wat")
    assert "not in the tool's folder" in results_of(tool, probe("a"))[0].text

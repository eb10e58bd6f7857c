"""The process in which wasmtime runs. It prints an empty line when ready, then a reply for each job."""

import ctypes
import faulthandler
import os
import sys
from functools import lru_cache
from pathlib import Path

import msgspec
import wasmtime
from wasmtime import _bindings, component

from notebound.base.system.process import STDERR_TAIL
from notebound.outside.sandbox.process import exit_error
from notebound.outside.sandbox.wasi import Job, Reply

_COMPONENT_HEADER = b"\0asm\x0d\0\x01\0"
_ENGINE = wasmtime.Engine()


def main() -> None:
    _send(b"")
    for line in sys.stdin.buffer:
        job = msgspec.json.decode(line, type=Job)
        # Our parent enforces the time limit. This is for when it has been killed.
        faulthandler.dump_traceback_later(job.limits.seconds + 5, exit=True)
        _send(msgspec.json.encode(_compile(job) if job.source else _Call(job).run()))
        faulthandler.cancel_dump_traceback_later()


def _send(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def _compile(job: Job) -> Reply:
    """The machine code is kept beside the tool's folder, where neither a build nor a call can write."""
    source = Path(job.source).read_bytes()
    try:
        binary = source if source.startswith(b"\0asm") else bytes(wasmtime.wat2wasm(source))
        if binary.startswith(_COMPONENT_HEADER):
            Path(job.snapshot, "component").write_bytes(component.Component(_ENGINE, binary).serialize())
        else:
            Path(job.snapshot, "module").write_bytes(wasmtime.Module(_ENGINE, binary).serialize())
    except wasmtime.WasmtimeError as error:
        return Reply(error=f"{Path(job.source).name} is not valid WebAssembly: {str(error)[:STDERR_TAIL]}")
    return Reply()


@lru_cache(maxsize=1)
def _load(snapshot: Path) -> wasmtime.Module | component.Component:
    if (snapshot / "component").exists():
        return component.Component.deserialize_file(_ENGINE, str(snapshot / "component"))
    return wasmtime.Module.deserialize_file(_ENGINE, str(snapshot / "module"))


class _Call:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._stdout = bytearray()
        self._stderr = b""

    def run(self) -> Reply:
        limits = self._job.limits
        with wasmtime.Store(_ENGINE) as store:
            store.set_limits(memory_size=limits.memory, memories=1, tables=16, table_elements=200_000)
            store.set_wasi(self._config())
            try:
                status = _start(store, _load(Path(self._job.snapshot)))
            except wasmtime.ExitTrap as ended:
                status = ended.code
            except (wasmtime.Trap, wasmtime.WasmtimeError) as trap:
                status = 1
                self._stderr += f"\n{str(trap).rpartition('Caused by:')[2].strip()}".encode()
        if status:
            return Reply(error=str(exit_error(status, self._stderr.strip() or bytes(self._stdout), limits)))
        return Reply(bytes(self._stdout))

    def _config(self) -> wasmtime.WasiConfig:
        config = wasmtime.WasiConfig()
        config.argv = self._job.arguments
        config.env = list(self._job.variables.items())
        config.stdout_custom = self._take_stdout
        config.stderr_custom = self._take_stderr
        for name in ("/tool", "."):
            config.preopen_dir(str(Path(self._job.snapshot, "tool")), name, fs_mutable=False)
        # wasmtime-py binds this, but has no public name for it. A file would outlive a killed worker.
        stdin, size = _bindings.wasm_byte_vec_t(), len(self._job.stdin)
        _bindings.wasm_byte_vec_new_uninitialized(ctypes.byref(stdin), size)
        ctypes.memmove(stdin.data, self._job.stdin, size)
        _bindings.wasi_config_set_stdin_bytes(config.ptr(), ctypes.byref(stdin))
        return config

    def _take_stdout(self, data: bytes) -> None:
        self._stdout += data
        if len(self._stdout) > self._job.limits.output:
            _send(msgspec.json.encode(Reply(error=self._job.limits.flooded)))
            os._exit(1)

    def _take_stderr(self, data: bytes) -> None:
        self._stderr = (self._stderr + data)[-STDERR_TAIL:]


def _start(store: wasmtime.Store, program: wasmtime.Module | component.Component) -> int:
    if isinstance(program, wasmtime.Module):
        linker = wasmtime.Linker(_ENGINE)
        linker.define_wasi()
        start = linker.instantiate(store, program).exports(store).get("_start")
        if not isinstance(start, wasmtime.Func):
            raise wasmtime.WasmtimeError("It is not a WASI command: it exports no _start.")
        start(store)
        return 0
    components = component.Linker(_ENGINE)
    components.add_wasip2()
    instance = components.instantiate(store, program)
    interface = instance.get_export_index(store, "wasi:cli/run@0.2.0")
    index = interface and instance.get_export_index(store, "run", interface)
    run = index and instance.get_func(store, index)
    if not run:
        raise wasmtime.WasmtimeError("It is not a WASI command: it exports no wasi:cli/run.")
    return 0 if run(store).tag == "ok" else 1


if __name__ == "__main__":
    main()

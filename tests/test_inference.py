import os
import subprocess
import sys


def run(script, **environment):
    others = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    subprocess.run([sys.executable, "-c", script], env=others | environment, check=True)


def test_telemetry_is_off_before_onnx_runtime_starts():
    run("""
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.addaudithook(watch)
import paraph.inference
""")


def test_telemetry_is_turned_off_in_a_program_that_imported_onnx_runtime_first():
    script = """
from unittest import mock
import onnxruntime
with mock.patch.object(onnxruntime, "disable_telemetry_events", wraps=onnxruntime.disable_telemetry_events) as off:
    import paraph.inference
off.assert_called_once()
"""
    run(script, ORT_DISABLE_TELEMETRY="1")  # so that the test itself sends nothing

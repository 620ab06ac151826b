"""Running exported networks. ONNX Runtime starts in a tenth of the time that torch takes."""

import onnxruntime

from nermodels.environment import thread_limit
from nermodels.taggers.arrays import Arrays, Floats

# For builds that report through Windows, which ignore the switch in `nermodels.telemetry`.
onnxruntime.disable_telemetry_events()


class OnnxModel:
    def __init__(self, content: bytes) -> None:
        self.content = content
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_limit()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        self._names = [each.name for each in self._session.get_inputs()]

    def __call__(self, inputs: Arrays) -> Floats:
        output: Floats = self._session.run(None, {name: inputs[name] for name in self._names})[0]
        return output

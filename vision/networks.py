"""Finds the shipped weights, and runs ONNX networks."""

from pathlib import Path

import numpy as np
import scipy

from vision.boxes import Array
from vision.errors import VisionError
from vision.labels import ReaderSpec
from vision.offline import silence_onnxruntime

_PACKAGE = Path(__file__).parent
# A wheel has the weights inside this package; a checkout has them beside their recipe.
WEIGHTS = (
    _PACKAGE / "weights" if (_PACKAGE / "weights").is_dir() else _PACKAGE.parent / "models/weights"
)

Answers = dict[str, Array]


class Network:
    def __init__(self, path: Path) -> None:
        silence_onnxruntime()
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # the arena would keep the largest picture's memory
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                path.read_bytes(), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise VisionError(f"{path} cannot be loaded as an ONNX model.") from error
        self._input: str = self._session.get_inputs()[0].name
        self.shape: list[int | str] = self._session.get_inputs()[0].shape
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, pictures: Array) -> Array:
        """Run on a stack of BGR pictures."""
        planes = np.ascontiguousarray(pictures[..., ::-1].transpose(0, 3, 1, 2), np.float32)
        planes /= 255
        output: Array = self._session.run(None, {self._input: planes})[0]
        return output


class Reader:
    def __init__(self, spec: ReaderSpec, weights: Path) -> None:
        self.spec = spec
        self._network = Network(weights / f"{spec.name}.onnx")

    def read(self, crops: list[Array]) -> list[Answers]:
        """For each crop, each head's probabilities."""
        if not crops:
            return []
        ends = np.cumsum([len(names) for names in self.spec.heads.values()])
        parts = np.hsplit(self._network(np.stack(crops)), ends[:-1])
        heads = [scipy.special.softmax(part, axis=1) for part in parts]
        return [dict(zip(self.spec.heads, row, strict=True)) for row in zip(*heads, strict=True)]

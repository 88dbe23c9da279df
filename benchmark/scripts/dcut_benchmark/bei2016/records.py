"""Arrays that pass between environments, in files that any NumPy version reads."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Arrays:
    """A dataclass whose fields are all arrays."""

    @classmethod
    def load(cls, path: Path | str) -> Self:
        with np.load(path) as file:
            return cls(**file)

    def save(self, path: Path | str) -> None:
        np.savez(path, **{field.name: getattr(self, field.name) for field in fields(self)})

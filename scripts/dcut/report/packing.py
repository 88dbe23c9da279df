"""Data for a page's script: small, and free of anything that HTML could take for markup."""

import base64
import gzip
import json

import numpy as np

from dcut.runtime.arrays import Floats


def packed(content: object) -> str:
    """JSON, gzip, Base64."""
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()


def packed_numbers(values: Floats, width: int) -> str:
    """Doubles rounded to their first `width` bytes, which keep their range: 3 bytes hold nearly 4
    digits, and 4 hold 6. All first bytes come first, then all second ones, which gzip likes."""
    bits = np.where(np.isnan(values), np.nan, values).ravel().view(np.uint64)
    rounded = bits + np.uint64(256 ** (8 - width) // 2)
    planes = rounded.astype(">u8").view(np.uint8).reshape(-1, 8).T[:width]
    return base64.b64encode(gzip.compress(planes.tobytes(), 1, mtime=0)).decode()

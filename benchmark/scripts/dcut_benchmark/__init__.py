"""The benchmark: one subpackage per study, and what they share. The product imports none of it."""

import sys
from pathlib import Path

HOME = Path(__file__).resolve().parents[2]
"""The folder `benchmark` of a clone."""

# A rule's script finds only what lies beside it, and the product need not be installed.
sys.path.insert(0, str(HOME.parent / "scripts"))

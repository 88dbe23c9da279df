"""The memory and time that a job asks a scheduler for.

The costs rest on these peaks in MB, on simulated tables with 2 threads. On Slurm, Snakemake's own
processes add 280 MB.

    features × samples        reading  attributes  calls  files  DESeq2 in R  voom in R
    20,000 × 12                   193         216    268    253
    60,000 × 100                  443         402    544    428
    4,000 × 1,000                 380         410    440    405
    100,000 × 8, bei2016          231         302    442    345
    850,000 × 40, continuous    1,324       1,362  1,729    898
    16,173 × 16                                                          995        221
    18,847 × 100                                                       1,136        366
    192 × 69 pairs                                                       798
"""

from math import ceil
from typing import NamedTuple

from dcut.options import Options
from dcut.registry.attributes import R_ATTRIBUTES, attribute_of
from dcut.validation import is_custom
from dcut.workflow.shape import Shape


class Need(NamedTuple):
    """Bytes at the peak, and seconds on one core."""

    memory: float
    seconds: float


class Cost(NamedTuple):
    """An attribute's memory in bytes, and its time for one labelling in microseconds."""

    fixed_memory: float = 0
    memory_per_value: float = 45
    time_per_feature: float = 0
    time_per_value: float = 0.01
    time_per_value_and_pair_of_blocks: float = 0  # R fits a column for each block
    time_per_pair_of_features: float = 0


IN_R = {"deseq2": Cost(600e6, 200, 120, 5, 0.08), "voom": Cost(0, 110, 30, 0.4, 0.0006)}
OTHERS_IN_R = Cost(0, 80, 10, 0.2, 0.0006)
NATIVE = {"deseq2": Cost(time_per_value=0.05)}
LAI = Cost(300e6, 100, time_per_pair_of_features=0.002)
LAI_EXACT = LAI._replace(time_per_pair_of_features=0.02)
CUSTOM = Cost(memory_per_value=100, time_per_value=1)

START = Need(800e6, 100)
"""Our libraries, compiling the kernels, and Snakemake, which runs beside each job on a cluster."""

MEMORY_MARGIN = 1.25
TIME_MARGIN = 5
"""Nodes differ far more in speed, theirs and their file system's, than in memory per value."""

LONGEST_FIRST_TRY = 12 * 60
"""Minutes. Queues refuse jobs of many days, and `lai_*` is far quicker where features repeat."""


def preparing(shape: Shape) -> Need:
    """A few copies of the table's values, the features' ids, and the samples' distances."""
    values = shape.features * shape.samples
    return Need(45 * values + 400 * shape.features + 50 * shape.samples**2, 0.3e-6 * values)


def computing(shape: Shape, options: Options, attributes: list[str], labellings: int) -> Need:
    """The attributes' working copies of the values, and their statistics in single precision."""
    costs = [_cost(name, options) for name in attributes]
    values = shape.tested * shape.samples
    working = max(cost.fixed_memory + cost.memory_per_value * values for cost in costs)
    microseconds = sum(
        shape.tested * (cost.time_per_feature + cost.time_per_pair_of_features * shape.tested)
        + values * (cost.time_per_value + cost.time_per_value_and_pair_of_blocks * shape.blocks**2)
        for cost in costs
    )
    statistics = shape.tested * labellings * len(attributes)
    return Need(working + 4 * statistics, 1e-6 * microseconds * labellings)


def discovering(shape: Shape, options: Options) -> Need:
    """The study with its samples' correlations, the statistics, and each weighting's sums."""
    count, scores = len(options.attributes or ()), shape.tested * shape.labellings
    study = 50 * (shape.tested + shape.samples) * shape.samples + 500 * shape.features
    memory = study + (4 * count + 8) * scores
    return Need(memory, 20e-9 * (options.weightings() + count) * scores)


def writing(shape: Shape) -> Need:
    """The table of results, as text and as a workbook, the report, and a lone contrast's index."""
    memory = 1500 * shape.features + 20 * shape.samples * (shape.samples + shape.features)
    return Need(memory, 60e-6 * shape.features)


def indexing(shapes: list[Shape]) -> Need:
    """At worst each contrast has its own samples; and each adds three columns to the table."""
    features, samples = max(s.features for s in shapes), sum(s.samples for s in shapes)
    largest = max(shapes, key=lambda shape: shape.features * shape.samples)
    memory = writing(largest).memory + features * (200 * len(shapes) + 20 * samples)
    return Need(memory, 20e-6 * features * len(shapes))


def megabytes(need: Need, attempt: int) -> int:
    """The request, in steps of 100 MB; it doubles at each retry."""
    return 100 * ceil(MEMORY_MARGIN * (START.memory + need.memory) / 100e6) << (attempt - 1)


def minutes(need: Need, attempt: int) -> int:
    """The request; it doubles at each retry."""
    first = ceil(TIME_MARGIN * (START.seconds + need.seconds) / 60)
    return min(first, LONGEST_FIRST_TRY) << (attempt - 1)


def _cost(attribute: str, options: Options) -> Cost:
    if is_custom(attribute):
        return CUSTOM
    if attribute_of(attribute).batched:
        return LAI_EXACT if options.lai_exact else LAI
    if options.engine == "r" and attribute in R_ATTRIBUTES:
        return IN_R.get(attribute, OTHERS_IN_R)
    return NATIVE.get(attribute, Cost())

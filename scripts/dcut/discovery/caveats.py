"""What the user is told about where a list comes from, and about its limits."""

from dcut.discovery.candidates import Choice

BROAD = (
    "The groups differ in a large share of the features. An unrecorded batch that coincides with "
    "the groups would look the same, so check that there is none."
)
UNMEASURED = (
    "The FDR was measured with `sphered` among the attributes. Without it, hidden factors can "
    "raise the FDR of small experiments above the target; see docs/calibrated_steps.md."
)


def reason(choice: Choice, lead: float, inflation: float, lacking: str) -> str:
    """Which candidate gave the list, and why."""
    if lacking:
        return f"The plain candidate gives the list, since the adjusted one needs {lacking}."
    if not any(choice.calls.values()):
        return (
            f"Neither candidate has a call at an FDR of {choice.level:g}, so the plain one stands."
        )
    plain, adjusted = choice.calls["plain"], choice.calls["adjusted"]
    rule = "the longer list is taken"
    if lead > 1:
        rule = f"the plain list must be over {lead:.3g} times as long"
    return (
        f"The {choice.chosen} candidate gives the list. At an FDR of {choice.level:g}, the plain "
        f"one has {plain:,} call{'s' * (plain != 1)} and the adjusted one {adjusted:,}, before "
        f"its weights and its reserve are applied. "
        f"With an inflation factor of {inflation:.2f}, {rule}."
    )


def few_replicates(df: int, fdr: float) -> list[str]:
    """Where the benchmark shows that voom does not keep to the target, and no method need."""
    if df > 4 or (df > 2 and fdr >= 0.05):
        return []
    return [
        f"With {df} residual degree{'s' * (df > 1)} of freedom, a hidden factor coincides with the "
        f"groups so often that the true FDR can exceed the target of {fdr:g}. "
        "Confirm the calls in further samples."
    ]
